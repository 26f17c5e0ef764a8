# The forms of a budget's schedule: words, white space, time zones and intervals.
base: _base.yaml
anchors:
  - &schedule256 "00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 * * * *"
  - &schedule257 "000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000 * * * *"
cases:
  - name: every word
    patch:
      spec:
        disruption:
          budgets:
            - {schedule: "@yearly", duration: "1h"}
            - {schedule: "@annually", duration: "1h"}
            - {schedule: "@monthly", duration: "1h"}
            - {schedule: "@weekly", duration: "1h"}
            - {schedule: "@daily", duration: "1h"}
            - {schedule: "@midnight", duration: "1h"}
            - {schedule: "@hourly", duration: "1h"}
    expect: accepted
  - name: text after a word
    patch: {spec: {disruption: {budgets: [{schedule: "@dailyish", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a space after a word
    patch: {spec: {disruption: {budgets: [{schedule: "@daily ", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a word in upper case
    patch: {spec: {disruption: {budgets: [{schedule: "@DAILY", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule", reason: FieldValueInvalid}]
  - name: an unknown word
    patch: {spec: {disruption: {budgets: [{schedule: "@reboot", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule", reason: FieldValueInvalid}]
  - name: an empty schedule
    patch: {spec: {disruption: {budgets: [{schedule: "", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule", reason: FieldValueInvalid}]
  - name: four fields
    patch: {spec: {disruption: {budgets: [{schedule: "0 9 * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule", reason: FieldValueInvalid}]
  - name: four fields and spare spaces
    patch: {spec: {disruption: {budgets: [{schedule: "0   9   *   *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: six fields
    patch: {spec: {disruption: {budgets: [{schedule: "0 0 9 * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: five words
    patch: {spec: {disruption: {budgets: [{schedule: "run at nine each day", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: nothing but spaces
    patch: {spec: {disruption: {budgets: [{schedule: "         ", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: tabs and runs of spaces
    patch: {spec: {disruption: {budgets: [{schedule: " 0\t9  *  * * ", duration: "1h"}]}}}
    expect: accepted
  - name: a newline between fields
    patch: {spec: {disruption: {budgets: [{schedule: "0 9\n* * *", duration: "1h"}]}}}
    expect: accepted
  - name: a trailing newline
    patch: {spec: {disruption: {budgets: [{schedule: "0 9 * * *\n", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule", reason: FieldValueInvalid}]
  - name: Unicode spaces separate fields too
    patch: {spec: {disruption: {budgets: [{schedule: "0 \u00a09 \u2003* \u000b* \u0085*", duration: "1h"}]}}}
    expect: accepted
  - name: a zero-width space does not
    patch: {spec: {disruption: {budgets: [{schedule: "0 9 * * \u200b*", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: 256 characters
    patch: {spec: {disruption: {budgets: [{schedule: *schedule256, duration: "1h"}]}}}
    expect: accepted
  - name: 257 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch: {spec: {disruption: {budgets: [{schedule: *schedule257, duration: "1h"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule", reason: FieldValueTooLong}]
  - name: time zones
    patch:
      spec:
        disruption:
          budgets: [{schedule: "TZ=UTC 0 9 * * *", duration: "1h"}, {schedule: "CRON_TZ=Asia/Tokyo 0 9 * * *", duration: "1h"}]
    expect: accepted
  - name: an empty zone is UTC
    patch: {spec: {disruption: {budgets: [{schedule: "TZ= 0 9 * * *", duration: "1h"}]}}}
    expect: accepted
  - name: an unknown zone
    note: Only the webhook can look a zone up. This is a declared gap.
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=Mars/Olympus 0 9 * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "time zone is unknown"}]
  - name: a zone and four fields
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC 0 9 * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a zone and a bad field
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC 0 24 * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: two zones
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC CRON_TZ=UTC 0 9 * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a space before the zone
    patch: {spec: {disruption: {budgets: [{schedule: " TZ=UTC 0 9 * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a zone in lower case
    patch: {spec: {disruption: {budgets: [{schedule: "tz=UTC 0 9 * * *", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a zone and tabs but no space
    labels: [departs]
    note: >-
      Panic. Karpenter's webhook panicked in its cron parser, and gave no answer. We name the field.
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC\t0\t9\t*\t*\t*", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: a zone and a word
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC @daily", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule", reason: FieldValueInvalid}]
  - name: a zone and a word, padded
    note: Only with these extra spaces does it pass the pattern, which counts five runs of any characters.
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC       @daily ", duration: "1h"}]}}}
    expect: accepted
  - name: an interval
    patch: {spec: {disruption: {budgets: [{schedule: "@every 1h", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: "spec.disruption.budgets[0].schedule", reason: FieldValueInvalid}]
  - name: an interval after a zone, padded
    note: Only with these extra spaces does it pass the pattern, which counts five runs of any characters.
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC        @every 1h30m", duration: "1h"}]}}}
    expect: accepted
  - name: an interval that is no duration
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC        @every day", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: an interval after two spaces
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC        @every  1h", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: the longest interval
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC        @every 2562047h47m16.854775807s", duration: "1h"}]}}}
    expect: accepted
  - name: an interval a nanosecond too long
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC        @every 2562047h47m16.854775808s", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: the most negative interval
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC        @every -2562047h47m16.854775808s", duration: "1h"}]}}}
    expect: accepted
  - name: an interval past 64 bits
    patch: {spec: {disruption: {budgets: [{schedule: "TZ=UTC        @every 9999999999999999999999999h", duration: "1h"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: an interval of 40 characters
    patch:
      spec:
        disruption: {budgets: [{schedule: "TZ=UTC        @every 000000000000000000000000000000000000001s", duration: "1h"}]}
    expect: accepted
  - name: an interval of 41 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch:
      spec:
        disruption: {budgets: [{schedule: "TZ=UTC        @every 0000000000000000000000000000000000000001s", duration: "1h"}]}
    expect: rejected
    errors: [{field: spec.disruption.budgets, message: "five cron fields"}]
  - name: 50 intervals of as many terms as fit
    note: This is the most that durations can cost.
    patch:
      spec:
        disruption:
          budgets: [
            &terms {schedule: "TZ=UTC        @every 1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s1s", duration: 1h},
            *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms,
            *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms,
            *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms, *terms,
            *terms, *terms, *terms, *terms, *terms, *terms, *terms]
    expect: accepted
