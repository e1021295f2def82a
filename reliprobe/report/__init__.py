"""Shows a result to people. Reads only the result's JSON form, so any stored run can be shown."""
