"""The discriminant workbench."""

from ui.files import TABLE_FILES
from ui.introduction import Introduction

INTRODUCTION = Introduction("Discriminant", "", "", TABLE_FILES, ())
