"""Evidence layers and deposits on the grid."""
