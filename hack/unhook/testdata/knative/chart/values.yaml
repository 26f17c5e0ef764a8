webhook:
  enabled: false
