# webhook.json is a recording of format version 1, which every release must replay. Change nothing here.
cases: [cases.yaml]
compare: errors
targets:
  - name: webhook
    recording: webhook.json
  - name: cel
    manifests: [crd.yaml]
