- id: roster-validate
  name: roster validate
  description: Checks the roster, and the Applications that it gives rise to.
  language: golang
  entry: roster validate
  # A roster is checked whole, and deleting a file that it includes passes no file name.
  pass_filenames: false
  always_run: true
