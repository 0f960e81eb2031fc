"""The prospectivity workbench."""

from ui.files import TABLE_FILES
from ui.introduction import Introduction

INTRODUCTION = Introduction("Prospectivity", "", "", TABLE_FILES, ())
