# One budget that Karpenter cannot read stops all disruption in the pool. One whose schedule never comes
# round applies at all times.
base: _base.yaml
cases:
  - name: weekday mornings
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 9 * * mon-fri", duration: 1h}]}}}
    expect: accepted
  - name: the least of each field
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 1 1 0", duration: 1h}]}}}
    expect: accepted
  - name: the most of each field
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "59 23 31 12 6", duration: 1h}]}}}
    expect: accepted
  - name: names in any case
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 * JAN-Dec sUn,SAT", duration: 1h}]}}}
    expect: accepted
  - name: lists, ranges and steps
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "*/15 1-5/2,20 ? 3/4 *", duration: 1h}]}}}
    expect: accepted
  - name: a step wider than its field
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "*/90 * * * *", duration: 1h}]}}}
    expect: accepted
  - name: the widest step
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "*/9223372036854775807 * * * *", duration: 1h}]}}}
    expect: accepted
  - name: signs and leading zeros
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "+5 007 * * *", duration: 1h}]}}}
    expect: accepted
  - name: empty items in a list
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: ",5,,10, * * * *", duration: 1h}]}}}
    expect: accepted
  - name: anything after a star and a hyphen
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "*-x-y * * * *", duration: 1h}]}}}
    expect: accepted
  - name: tabs and wide spaces
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: " 0\t9  *\u00a0* * \t", duration: 1h}]}}}
    expect: accepted
  - name: a word
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "@daily", duration: 1h}]}}}
    expect: accepted
  - name: a word and a space
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "@midnight ", duration: 1h}]}}}
    expect: accepted
  - name: the leap day
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 29 2 *", duration: 1h}]}}}
    expect: accepted
  - name: the 31st of a long month among short ones
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 31 2,4,7 *", duration: 1h}]}}}
    expect: accepted
  - name: the 30th of February, or any Monday
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 30 2 mon", duration: 1h}]}}}
    expect: accepted
  - name: the 30th of February, or every other weekday
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 30 2 */2", duration: 1h}]}}}
    expect: accepted
  - name: no date, or any Monday
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 , * mon", duration: 1h}]}}}
    expect: accepted
  - name: a date and no weekday
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 1 * ,", duration: 1h}]}}}
    expect: accepted
  - name: minute 60
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "60 * * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: hour 24
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 24 * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: day 0
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 0 * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: day 32
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 32 * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: month 0
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 * 0 *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: month 13
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 * 13 *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: weekday 7
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 * * 7", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a range that runs backwards
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 22-6 * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a weekend as a range
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 * * sat-sun", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a range with three ends
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "1-2-3 * * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a range with one end
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "5- * * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a step of zero
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "*/0 * * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a step beyond 64 bits
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "*/9223372036854775808 * * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: two steps
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "*/2/2 * * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a name in the wrong field
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 * mon *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a whole name
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 * * monday", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: the last day of the month
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 L * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: six fields
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 9 * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: five words
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "at nine on week days", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a time zone
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "CRON_TZ=UTC 0 9 * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a time zone and tabs
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "TZ=UTC\t0\t9\t*\t*\t*", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a word that runs on
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "@dailyish", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: the 30th of February
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 30 2 *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: the 31st of short months
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 31 2-6/2,9,11 ?", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: the 30th of February, with a star in a list
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 30 2 mon,*/1", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: no hour
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 , * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: no month
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 * , *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: no date and any weekday
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 , * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: any date and no weekday
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 0 * * ,", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a bad schedule after two good budgets
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: 10%}, {nodes: "0", schedule: "@weekly", duration: 1h}, {nodes: "0", schedule: "0 25 * * *", duration: 1h}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[2].schedule"}]
  - name: no nodes
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0"}]}}}
    expect: accepted
  - name: all nodes
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "100%"}]}}}
    expect: accepted
  - name: as many nodes as 32 bits hold
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "2147483647"}]}}}
    expect: accepted
  - name: one node more
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "2147483648"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].nodes"}]
  - name: a number of nodes that is read as none
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "4294967296"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].nodes"}]
  - name: more nodes than 64 bits hold
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "99999999999999999999"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].nodes"}]
  - name: a stored interval
    legacy: true
    oldPatch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "@every 90m", duration: 1h}]}}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored interval in days
    legacy: true
    oldPatch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "@every 2d", duration: 1h}]}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a stored duration with no schedule
    legacy: true
    oldPatch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "1", duration: 1h}]}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule"}]
  - name: a stored schedule with no duration
    legacy: true
    oldPatch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "1", schedule: "@daily"}]}}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored word for the nodes
    legacy: true
    oldPatch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "all"}]}}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].nodes"}]
  - name: a bad schedule is mended
    legacy: true
    oldPatch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 24 * * *", duration: 1h}]}}}
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 23 * * *", duration: 1h}]}}}
    expect: accepted
  - name: a pool with a bad schedule is deleted
    legacy: true
    oldPatch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "0 24 * * *", duration: 1h}]}}}
    operation: DELETE
    expect: accepted
