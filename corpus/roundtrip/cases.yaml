# Each case expects what happens while the webhook runs.
base: ../ec2nodeclass/_base.yaml
cases:
  - name: nothing is empty
    note: On objects like this one the webhook seems idle.
    expect: accepted

  - name: an empty list of images
    patch: {spec: {amiSelectorTerms: []}}
    expect: accepted
    stored: {spec: {amiSelectorTerms: null}}

  - name: an update that empties the list of images
    oldPatch: {spec: {amiSelectorTerms: [{id: ami-1}]}}
    patch: {spec: {amiSelectorTerms: []}}
    expect: accepted
    stored: {spec: {amiSelectorTerms: null}}

  - name: an id with empty tags
    patch: {spec: {subnetSelectorTerms: [{id: subnet-1, tags: {}}]}}
    expect: accepted
    stored: {spec: {subnetSelectorTerms: [{id: subnet-1, tags: null}]}}

  - name: empty tags
    patch: {spec: {tags: {}}}
    expect: accepted
    stored: {spec: {tags: null}}

  - name: a volume that is not the root
    patch: {spec: {blockDeviceMappings: [{deviceName: /dev/xvdb, rootVolume: false, ebs: {volumeSize: 8Gi}}]}}
    expect: accepted
    stored: {spec: {blockDeviceMappings: [{rootVolume: null}]}}

  - name: an empty value behind a pointer
    note: The Go type decides. This field is a pointer, so its false is kept.
    patch: {spec: {detailedMonitoring: false}}
    expect: accepted
    stored: {spec: {detailedMonitoring: false}}

  - name: an empty list that is always encoded
    note: This field has no omitempty, so the rule sees it with or without the webhook.
    patch: {spec: {subnetSelectorTerms: []}}
    expect: rejected
    layer: cel
    errors: [{field: spec.subnetSelectorTerms}]
