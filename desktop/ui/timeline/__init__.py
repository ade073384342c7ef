"""Events as cards under years and trips."""
