base: ../../../internal/fixture/project/cases/_base.yaml
cases:
  - name: a kiln that is too hot takes no update
    legacy: true
    oldPatch: {spec: {heat: 1301}}
    patch: {}
    expect: rejected
  - name: a kiln that is too hot takes a status
    legacy: true
    subresource: status
    oldPatch: {spec: {heat: 1301}}
    patch: {status: {firing: true}}
    expect: accepted
