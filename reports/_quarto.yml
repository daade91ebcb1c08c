project:
  output-dir: _output
