# Gives a NodePool an architecture and a capacity type, where its requirements lack the key and have
# room. Mutation runs before the schema, so each step checks its type: a malformed object is left
# for the schema to explain.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: defaults.nodepools.karpenter.sh
spec:
  failurePolicy: Fail
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules:
      - apiGroups: [karpenter.sh]
        apiVersions: [v1beta1]
        resources: [nodepools]
        operations: [CREATE, UPDATE]
        scope: Cluster
  variables:
    # The requirements of the request and of the stored object, each in a list that is empty where
    # there are none.
    - name: found
      expression: |-
        [object, oldObject].map(pool, [pool.?spec.orValue(null)]
          .map(o, type(o) == map, o.?template.orValue(null))
          .map(o, type(o) == map, o.?spec.orValue(null))
          .map(o, type(o) == map, o.?requirements.orValue(null))
          .filter(o, type(o) == list)
        )
    - name: requirements
      expression: variables.found[0][0]
    # Adding to a list that an update leaves alone would have all of it judged again, and an old
    # fault in it would then block even the removal of a finalizer.
    - name: editable
      expression: |-
        variables.found[0] != [] &&
        variables.found[0] != variables.found[1] &&
        size(variables.requirements) < 100 &&
        variables.requirements.all(r, type(r) == map)
    - name: missing
      expression: |-
        !variables.editable ? [] : [
          {'key': 'kubernetes.io/arch', 'value': 'amd64'},
          {'key': 'karpenter.sh/capacity-type', 'value': 'on-demand'}
        ].filter(d, !variables.requirements.exists(r, r.?key == optional.of(d.key)))
  mutations:
    # With room for one, the first wins.
    - patchType: JSONPatch
      jsonPatch:
        expression: |-
          variables.missing.filter(d, size(variables.requirements) < 99 || d == variables.missing[0]).map(d, JSONPatch{
            op: 'add',
            path: '/spec/template/spec/requirements/-',
            value: {'key': dyn(d.key), 'operator': dyn('In'), 'values': dyn([d.value])}
          })
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: defaults.nodepools.karpenter.sh
spec:
  policyName: defaults.nodepools.karpenter.sh
