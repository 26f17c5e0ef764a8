# The five cron fields of a budget's schedule.
base: _base.yaml
cases:
  - name: wildcards
    patch: {spec: {disruption: {budgets: [{schedule: "* * * * *", duration: "1h"}, {schedule: "? ? ? ? ?", duration: "1h"}]}}}
    expect: accepted
  - name: the lowest values
    patch: {spec: {disruption: {budgets: [{schedule: "0 0 1 1 0", duration: "1h"}]}}}
    expect: accepted
  - name: the highest values
    patch: {spec: {disruption: {budgets: [{schedule: "59 23 31 12 6", duration: "1h"}]}}}
    expect: accepted
  - name: minute 60
    patch: {spec: {disruption: {budgets: [{schedule: "60 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: hour 24
    patch: {spec: {disruption: {budgets: [{schedule: "* 24 * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: day 0
    patch: {spec: {disruption: {budgets: [{schedule: "* * 0 * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: day 32
    patch: {spec: {disruption: {budgets: [{schedule: "* * 32 * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: month 0
    patch: {spec: {disruption: {budgets: [{schedule: "* * * 0 *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: month 13
    patch: {spec: {disruption: {budgets: [{schedule: "* * * 13 *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: weekday 7
    patch: {spec: {disruption: {budgets: [{schedule: "* * * * 7", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a date that never comes
    patch: {spec: {disruption: {budgets: [{schedule: "0 0 30 2 *", duration: "1h"}]}}}
    expect: accepted
  - name: plus signs and leading zeros
    patch: {spec: {disruption: {budgets: [{schedule: "+5 007 +01 012 +0", duration: "1h"}]}}}
    expect: accepted
  - name: a negative value
    patch: {spec: {disruption: {budgets: [{schedule: "-5 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a bad schedule after a good one
    patch: {spec: {disruption: {budgets: [{schedule: "@daily", duration: "1h"}, {schedule: "60 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: every month name is its number
    patch:
      spec:
        disruption:
          budgets:
            - {schedule: "* * * jan-1,1-jan,feb-2,2-feb,mar-3,3-mar,apr-4,4-apr,may-5,5-may,jun-6,6-jun,jul-7,7-jul,aug-8,8-aug,sep-9,9-sep,oct-10,10-oct,nov-11,11-nov,dec-12,12-dec *",
                duration: "1h"}
    expect: accepted
  - name: every weekday name is its number
    patch:
      spec:
        disruption:
          budgets:
            - {schedule: "* * * * sun-0,0-sun,mon-1,1-mon,tue-2,2-tue,wed-3,3-wed,thu-4,4-thu,fri-5,5-fri,sat-6,6-sat", duration: "1h"}
    expect: accepted
  - name: names in any case
    patch: {spec: {disruption: {budgets: [{schedule: "0 9 * JAN-Mar Mon-FRI", duration: "1h"}]}}}
    expect: accepted
  - name: a dotted capital I
    note: Go lowers it to a plain i.
    patch: {spec: {disruption: {budgets: [{schedule: "* * * * FRİ", duration: "1h"}]}}}
    expect: accepted
  - name: a long s
    note: It folds to s in a regular expression, but Go does not lower it.
    patch: {spec: {disruption: {budgets: [{schedule: "* * * * ſun", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a name spelled out
    patch: {spec: {disruption: {budgets: [{schedule: "* * * * friday", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a weekday for a month
    patch: {spec: {disruption: {budgets: [{schedule: "* * * mon *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a name for an hour
    patch: {spec: {disruption: {budgets: [{schedule: "* jan * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: the last day
    patch: {spec: {disruption: {budgets: [{schedule: "* * L * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: lists
    patch: {spec: {disruption: {budgets: [{schedule: "0,30 9,17 1,15 * *", duration: "1h"}]}}}
    expect: accepted
  - name: empty items are skipped
    note: A quirk of the cron parser.
    patch: {spec: {disruption: {budgets: [{schedule: ",1,,2, , * * *", duration: "1h"}]}}}
    expect: accepted
  - name: a bad item in a list
    patch: {spec: {disruption: {budgets: [{schedule: "0,60,30 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: spans
    patch: {spec: {disruption: {budgets: [{schedule: "0-59 9-9 1-31 1-12 0-6", duration: "1h"}]}}}
    expect: accepted
  - name: a span that descends
    patch: {spec: {disruption: {budgets: [{schedule: "10-9 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a span that descends after one that ascends
    patch: {spec: {disruption: {budgets: [{schedule: "* 1-2,5-4 * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a span of names that descends
    patch: {spec: {disruption: {budgets: [{schedule: "* * * * sat-sun", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a span that ends out of range
    patch: {spec: {disruption: {budgets: [{schedule: "* 20-24 * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a span with no end
    patch: {spec: {disruption: {budgets: [{schedule: "5- * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a span with three ends
    patch: {spec: {disruption: {budgets: [{schedule: "1-2-3 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a span that ends in a wildcard
    patch: {spec: {disruption: {budgets: [{schedule: "1-* * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: anything may follow a wildcard and a hyphen
    note: A quirk of the cron parser.
    patch: {spec: {disruption: {budgets: [{schedule: "*-9-1 ?-é/2 *- * *", duration: "1h"}]}}}
    expect: accepted
  - name: steps
    patch: {spec: {disruption: {budgets: [{schedule: "*/15 9-17/2 5/+010 * *", duration: "1h"}]}}}
    expect: accepted
  - name: a step of zero
    patch: {spec: {disruption: {budgets: [{schedule: "*/0 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a bad step after a good one
    patch: {spec: {disruption: {budgets: [{schedule: "* */2,*/x * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: an empty step
    patch: {spec: {disruption: {budgets: [{schedule: "*/ * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: two steps
    patch: {spec: {disruption: {budgets: [{schedule: "*/2/2 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a step with nothing before it
    patch: {spec: {disruption: {budgets: [{schedule: "/2 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: the largest step
    patch: {spec: {disruption: {budgets: [{schedule: "*/9223372036854775807 * * * *", duration: "1h"}]}}}
    expect: accepted
  - name: a step past 64 bits
    patch: {spec: {disruption: {budgets: [{schedule: "*/9223372036854775808 * * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
