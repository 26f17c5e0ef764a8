cases:
  - name: a small cask
    object:
      apiVersion: cellar.example.com/v1
      kind: Cask
      metadata: {name: north}
      spec: {grape: gamay, litres: 30}
    expect: accepted
