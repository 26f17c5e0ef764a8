# The name and the name prefix.
base: _base.yaml
cases:
  - name: one letter is a name
    patch: {metadata: {name: x}}
    expect: accepted

  - name: a name may hold digits and hyphens
    patch: {metadata: {name: gpu--nodes-2}}
    expect: accepted

  - name: a name of 63 characters
    patch: {metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    expect: accepted

  - name: a name of 64 characters
    patch: {metadata: {name: nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}}
    expect: rejected
    errors:
      - {field: metadata.name, message: a letter first and no hyphen last}

  - name: a name may not hold a dot
    note: The API server alone takes any DNS subdomain.
    patch: {metadata: {name: general.prod}}
    expect: rejected
    errors:
      - {field: metadata.name, message: a letter first and no hyphen last}

  - name: a name may not begin with a digit
    patch: {metadata: {name: 2nd-class}}
    expect: rejected
    errors:
      - {field: metadata.name, message: a letter first and no hyphen last}

  - name: the server refuses capitals in a name
    patch: {metadata: {name: General}}
    expect: rejected
    errors:
      - {field: metadata.name, reason: FieldValueInvalid}

  - name: a prefix may end in a hyphen
    patch: {metadata: {name: null, generateName: general-}}
    expect: accepted

  - name: a prefix of 63 characters
    patch: {metadata: {name: null, generateName: ppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp}}
    expect: accepted

  - name: a prefix of 64 characters
    note: The server cuts the prefix, so the name itself is fine.
    patch: {metadata: {name: null, generateName: pppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppppp}}
    expect: rejected
    errors:
      - {field: metadata.generateName, message: with a letter first}

  - name: a prefix with a dot spoils the name too
    patch: {metadata: {name: null, generateName: general.prod-}}
    expect: rejected
    errors:
      - {field: metadata.name, message: a letter first and no hyphen last}
      - {field: metadata.generateName, message: with a letter first}

  - name: a prefix is judged even beside a name
    labels: [departs]
    note: >-
      Names. Karpenter accepted this, since its check of a prefix passes over the character before a closing hyphen.
      We read every character, as no name that starts so is valid.
    patch: {metadata: {generateName: 9-}}
    expect: rejected
    errors:
      - {field: metadata.generateName, message: with a letter first}

  - name: labels may use any domain
    patch: {metadata: {labels: {karpenter.sh/nodepool: general, kubernetes.io/os: linux}}}
    expect: accepted
