"""The causal workbench."""

from ui.files import TABLE_FILES
from ui.introduction import Introduction

INTRODUCTION = Introduction("Causal", "", "", TABLE_FILES, ())
