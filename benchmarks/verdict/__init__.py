"""False alarms and power of the verdict, beside its peers."""
