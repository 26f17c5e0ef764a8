# What each must give is in ../classify_test.go.
base: _press.yaml
cases:
  - {name: a valid object, patch: {spec: {pages: 1}}}
  - {name: a generated name, patch: {metadata: {name: null, generateName: press-}}}
  - {name: a generated name in a refusal, patch: {metadata: {name: null, generateName: press-}, spec: {pages: 101}}}
  - {name: a delete, operation: DELETE, oldPatch: {}}

  # Decoding
  - {name: unknown fields, patch: {spec: {pagse: 1, inc: red}}}
  - {name: metadata of the wrong type, patch: {metadata: {labels: 5}}}

  # The schema
  - {name: a maximum, patch: {spec: {pages: 101}}}
  - {name: an enum, patch: {spec: {ink: green}}}
  - {name: a long text, patch: {spec: {title: Aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}}
  - {name: a long list, patch: {spec: {fonts: [a, b, c]}}}
  - {name: a missing field, patch: {spec: {cover: {}}}}
  - {name: a repeat in a set, patch: {spec: {plates: [1, 1]}}}
  - {name: a oneOf, patch: {spec: {binding: {glue: true, thread: true}}}}
  - {name: a number beyond any integer, patch: {spec: {pages: 1.0e+30}}}
  - {name: a value that reads like a crash, patch: {spec: {title: "no evaluating rule: here"}}}
  - {name: the schema and a rule, patch: {spec: {pages: 101, ink: white}}}
  - {name: a bad name, patch: {metadata: {name: Albion}}}
  - name: a long name
    patch:
      metadata:
        name: "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\
          aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\
          aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
  - {name: no name, patch: {metadata: {name: null}}}
  - {name: a bad status, oldPatch: {}, subresource: status, patch: {status: {printed: -1}}}
  - {name: a built-in kind, object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {"a b": c}}}

  # The CRD's rules
  - {name: a rule with no message, patch: {spec: {title: Untitled}}}
  - {name: a computed message, patch: {spec: {pages: 13}}}
  - {name: rules on items, patch: {spec: {plates: [0, 1, -2, 3, 4, 5, 6, 7, 8, 9, -10]}}}
  - {name: a rule on a map's values, patch: {spec: {margins: {example.com/top: 0}}}}
  - {name: a rule at the root, patch: {spec: {trial: root}}}
  - {name: a rule at the root that forbids, patch: {spec: {trial: root-forbidden}}}
  - {name: a rule at the root that requires, patch: {spec: {trial: root-required}}}
  - {name: a rule with a fieldPath, patch: {spec: {trial: placed}}}
  - {name: a rule whose reason drops its message, patch: {spec: {trial: twice}}}
  - {name: a rule that meets no key, patch: {spec: {trial: crash}}}
  - {name: a rule that meets another type, patch: {spec: {gutter: wide}}}
  - {name: a message that crashes, patch: {spec: {title: Lost}}}
  - name: a rule that costs too much
    patch:
      spec:
        signatures: [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,
                     0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]

  # Webhooks
  - {name: a webhook's denial, patch: {spec: {reply: {status: {message: the press is busy}}}}}
  - {name: a webhook's bare denial, patch: {spec: {reply: {}}}}
  - name: a webhook's causes
    patch:
      spec: {reply: {status: {code: 422, message: wrong, details: {causes: [{field: spec.ink, message: is dry}]}}}}
  - name: a webhook's list
    patch:
      spec: {reply: {status: {message: '[spec.ink: Invalid value: "red": dry, old, spec.pages: Required value]'}}}
  - name: a webhook's joined errors
    patch: {spec: {reply: {status: {message: "spec.ink: is dry; spec.pages: are lacking"}}}}
  - name: a knative webhook's errors
    patch:
      spec:
        reply: {status: {message: "validation failed: missing field(s): spec.ink, spec.pages\nuse one of: red, black"}}
  - name: a webhook that imitates a policy
    patch: {spec: {reply: {status: {message: "ValidatingAdmissionPolicy 'p' denied request: no"}}}}
  - {name: a webhook's own 500, patch: {spec: {reply: {status: {code: 500, message: out of paper}}}}}
  - name: a webhook's recovered panic
    patch: {spec: {reply: {status: {code: 403, message: "panic: jammed [recovered]"}}}}
  - {name: a webhook's warnings, patch: {spec: {reply: {allowed: true, warnings: [worn, dusty]}}}}
  - {name: a webhook that hangs, patch: {metadata: {labels: {webhook: slow}}}}
  - {name: a webhook that is down, patch: {spec: {trial: down}}}
  - name: a webhook that patches a delete
    operation: DELETE
    legacy: true
    oldPatch:
      spec: {reply: {allowed: true, patchType: JSONPatch, patch: W3sib3AiOiJyZW1vdmUiLCJwYXRoIjoiL3NwZWMifV0=}}

  # Policies
  - {name: a policy's denials, patch: {spec: {trial: deny}}}
  - {name: a policy that crashes, patch: {spec: {trial: policy-crash}}}
  - {name: match conditions that crash, patch: {spec: {trial: condition}}}
  - {name: an audit annotation that crashes, patch: {metadata: {labels: {policy: audited}}}}
  - {name: a crash that is ignored, patch: {metadata: {labels: {policy: lenient}}}}
  - {name: a missing parameter, patch: {metadata: {labels: {policy: unconfigured}}}}
  - {name: a mutation that crashes, patch: {metadata: {labels: {policy: copier}}}}

  # Patches and subresources
  - {name: a patch with an unknown field, method: patch, oldPatch: {}, patch: {spec: {pagse: 1}}}
  - {name: a patch that does not apply, method: patch, oldPatch: {}, patch: [{op: remove, path: /spec/pages}]}
  - {name: an apply with an unknown field, method: apply, patch: {spec: {pagse: 1}}}
  - {name: an apply of the wrong types, method: apply, patch: {spec: {pages: many, ink: 1}}}
  - {name: a conflict, method: apply, manager: binder, oldPatch: {spec: {pages: 1}}, patch: {spec: {pages: 2}}}
  - {name: a subresource that is lacking, subresource: eviction, oldObject: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}}

  # No verdicts
  - {name: a missing parameter that is ignored, patch: {metadata: {labels: {policy: lax}}}}
  - name: an object that exists
    given: [{apiVersion: printing.example.com/v1, kind: Press, metadata: {name: albion}, spec: {}}]
  - name: a terminating namespace
    given: [{apiVersion: v1, kind: Namespace, metadata: {name: closed}, status: {phase: Terminating}}]
    patch: {metadata: {namespace: closed}}
