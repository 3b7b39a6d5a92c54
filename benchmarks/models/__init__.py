"""False alarms on sound models of every family, and power on faulty ones."""
