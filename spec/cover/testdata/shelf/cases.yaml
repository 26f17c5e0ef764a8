base: {apiVersion: example.com/v1, kind: Shelf, metadata: {name: hall}, spec: {wood: oak, label: maps}}
cases:
  - {name: defaults, expect: accepted, stored: {spec: {finish: oil, owner: library}}}
  - {name: no wood, patch: {spec: {wood: null}}, expect: rejected, errors: [{field: spec.wood, reason: FieldValueRequired}]}
  - {name: pine, patch: {spec: {wood: pine}}, expect: rejected, errors: [{field: spec.wood, reason: FieldValueNotSupported}]}
  - {name: a long label, patch: {spec: {label: atlas}}, expect: rejected, errors: [{field: spec.label}]}
  - {name: an empty label, patch: {spec: {label: ""}}, expect: rejected, errors: [{field: spec.label, message: at least 1}]}
  - {name: low above high, patch: {spec: {low: 2, high: 1}}, expect: rejected, errors: [{message: "failed rule: !has(self.low)"}]}
  - {name: low alone, patch: {spec: {low: 0}}, expect: accepted}
  - {name: high at its bound, patch: {spec: {high: 9}}, expect: rejected, errors: [{field: spec.high}]}
  - {name: no date, patch: {spec: {built: spring}}, expect: rejected, errors: [{field: spec.built}]}
  - {name: anything extra, patch: {spec: {extra: {a: 1}}}, expect: accepted}
  - {name: two doors, patch: {spec: {door: {glass: true, wire: true}}}, expect: rejected}
  - {name: a peg twice, patch: {spec: {pegs: [1, 1]}}, expect: rejected, errors: [{field: spec.pegs}]}
  - {name: a bad peg alone, patch: {spec: {pegs: [4]}}, expect: rejected, errors: [{message: a peg is}]}
  - {name: a good peg, patch: {spec: {pegs: [2]}}, expect: accepted}
  - {name: oak is for good, oldPatch: {}, patch: {spec: {wood: ash}}, expect: rejected, errors: [{message: only ash}]}
  - {name: a book shrinks, oldPatch: {spec: {books: [{title: a, pages: 5}]}}, patch: {spec: {books: [{title: a, pages: 4}]}}, expect: rejected, errors: [{message: too thin}]}
  - {name: elm is not lent, patch: {spec: {wood: elm}}, expect: rejected, errors: [{message: too rare}]}
  - {name: elm may be owned, patch: {spec: {wood: elm, owner: me}}, expect: accepted}
  - {name: wax, patch: {spec: {finish: wax}}, expect: rejected, errors: [{message: ask the joiner}]}
  - {name: a low of 200, patch: {spec: {low: 200}}, expect: rejected, errors: [{message: "failed expression: object.spec.?low"}]}
  - name: two rules at once
    patch: {spec: {low: 2, high: 1, pegs: [4]}}
    expect: rejected
    errors: [{message: "failed rule"}, {message: a peg is}]
  - {name: an old shelf of ash, oldPatch: {spec: {wood: ash}}, operation: DELETE, expect: accepted}
