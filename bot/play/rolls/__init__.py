"""This package carries out /roll: dice, a target number or anything on a sheet, alone or against an opponent."""
