# A limit is an integer or a quantity, under any key.
base: _base.yaml
anchors:
  - &amount64 "0000000000000000000000000000000000000000000000000000000000000001"
  - &amount65 "00000000000000000000000000000000000000000000000000000000000000001"
  - &entries257 {k1: 1, k2: 1, k3: 1, k4: 1, k5: 1, k6: 1, k7: 1, k8: 1, k9: 1, k10: 1, k11: 1, k12: 1, k13: 1, k14: 1, k15: 1,
    k16: 1, k17: 1, k18: 1, k19: 1, k20: 1, k21: 1, k22: 1, k23: 1, k24: 1, k25: 1, k26: 1, k27: 1, k28: 1, k29: 1, k30: 1,
    k31: 1, k32: 1, k33: 1, k34: 1, k35: 1, k36: 1, k37: 1, k38: 1, k39: 1, k40: 1, k41: 1, k42: 1, k43: 1, k44: 1, k45: 1,
    k46: 1, k47: 1, k48: 1, k49: 1, k50: 1, k51: 1, k52: 1, k53: 1, k54: 1, k55: 1, k56: 1, k57: 1, k58: 1, k59: 1, k60: 1,
    k61: 1, k62: 1, k63: 1, k64: 1, k65: 1, k66: 1, k67: 1, k68: 1, k69: 1, k70: 1, k71: 1, k72: 1, k73: 1, k74: 1, k75: 1,
    k76: 1, k77: 1, k78: 1, k79: 1, k80: 1, k81: 1, k82: 1, k83: 1, k84: 1, k85: 1, k86: 1, k87: 1, k88: 1, k89: 1, k90: 1,
    k91: 1, k92: 1, k93: 1, k94: 1, k95: 1, k96: 1, k97: 1, k98: 1, k99: 1, k100: 1, k101: 1, k102: 1, k103: 1, k104: 1, k105: 1,
    k106: 1, k107: 1, k108: 1, k109: 1, k110: 1, k111: 1, k112: 1, k113: 1, k114: 1, k115: 1, k116: 1, k117: 1, k118: 1, k119: 1,
    k120: 1, k121: 1, k122: 1, k123: 1, k124: 1, k125: 1, k126: 1, k127: 1, k128: 1, k129: 1, k130: 1, k131: 1, k132: 1, k133: 1,
    k134: 1, k135: 1, k136: 1, k137: 1, k138: 1, k139: 1, k140: 1, k141: 1, k142: 1, k143: 1, k144: 1, k145: 1, k146: 1, k147: 1,
    k148: 1, k149: 1, k150: 1, k151: 1, k152: 1, k153: 1, k154: 1, k155: 1, k156: 1, k157: 1, k158: 1, k159: 1, k160: 1, k161: 1,
    k162: 1, k163: 1, k164: 1, k165: 1, k166: 1, k167: 1, k168: 1, k169: 1, k170: 1, k171: 1, k172: 1, k173: 1, k174: 1, k175: 1,
    k176: 1, k177: 1, k178: 1, k179: 1, k180: 1, k181: 1, k182: 1, k183: 1, k184: 1, k185: 1, k186: 1, k187: 1, k188: 1, k189: 1,
    k190: 1, k191: 1, k192: 1, k193: 1, k194: 1, k195: 1, k196: 1, k197: 1, k198: 1, k199: 1, k200: 1, k201: 1, k202: 1, k203: 1,
    k204: 1, k205: 1, k206: 1, k207: 1, k208: 1, k209: 1, k210: 1, k211: 1, k212: 1, k213: 1, k214: 1, k215: 1, k216: 1, k217: 1,
    k218: 1, k219: 1, k220: 1, k221: 1, k222: 1, k223: 1, k224: 1, k225: 1, k226: 1, k227: 1, k228: 1, k229: 1, k230: 1, k231: 1,
    k232: 1, k233: 1, k234: 1, k235: 1, k236: 1, k237: 1, k238: 1, k239: 1, k240: 1, k241: 1, k242: 1, k243: 1, k244: 1, k245: 1,
    k246: 1, k247: 1, k248: 1, k249: 1, k250: 1, k251: 1, k252: 1, k253: 1, k254: 1, k255: 1, k256: 1, k257: 1}
cases:
  - name: no limits
    patch: {spec: {limits: {}}}
    expect: accepted
  - name: any key
    patch: {spec: {limits: {nvidia.com/gpu: "4", "not a resource!": "1", "": "1"}}}
    expect: accepted
  - name: integers
    patch: {spec: {limits: {cpu: 0, memory: 9223372036854775807, pods: -1}}}
    expect: accepted
  - name: a JSON fraction
    patch: {spec: {limits: {cpu: "8", memory: 1.5}}}
    expect: rejected
    errors: [{field: spec.limits.memory, reason: FieldValueTypeInvalid}]
  - name: a boolean
    patch: {spec: {limits: {cpu: "8", memory: true}}}
    expect: rejected
    errors: [{field: spec.limits.memory, reason: FieldValueTypeInvalid}]
  - name: binary suffixes
    patch: {spec: {limits: {ki: "1Ki", mi: "1Mi", gi: "1Gi", ti: "1Ti", pi: "1Pi", ei: "1Ei"}}}
    expect: accepted
  - name: decimal suffixes
    patch: {spec: {limits: {r0: "1n", r1: "1u", r2: "1m", r3: "1k", r4: "1M", r5: "1G", r6: "1T", r7: "1P", r8: "1E"}}}
    expect: accepted
  - name: signs and bare points
    patch: {spec: {limits: {a: "-1", b: "+1", c: "1.", d: ".5"}}}
    expect: accepted
  - name: more than 64 bits
    patch: {spec: {limits: {cpu: "8", memory: "999999999999999999999999999999"}}}
    expect: accepted
  - name: an empty amount
    patch: {spec: {limits: {cpu: "8", memory: ""}}}
    expect: rejected
    errors: [{field: spec.limits.memory, reason: FieldValueInvalid}]
  - name: an unknown suffix
    patch: {spec: {limits: {cpu: "8", memory: "1GB"}}}
    expect: rejected
    errors: [{field: spec.limits.memory, reason: FieldValueInvalid}]
  - name: a capital K
    patch: {spec: {limits: {cpu: "8", memory: "1K"}}}
    expect: rejected
    errors: [{field: spec.limits.memory, reason: FieldValueInvalid}]
  - name: a trailing newline
    patch: {spec: {limits: {cpu: "8", memory: "1\n"}}}
    expect: rejected
    errors: [{field: spec.limits.memory, reason: FieldValueInvalid}]
  - name: an exponent with leading zeros
    patch: {spec: {limits: {cpu: "8", memory: "1e00000000000000000000000003"}}}
    expect: accepted
  - name: an amount takes the largest exponent
    patch: {spec: {limits: {cpu: "8", memory: "1e9223372036854775807"}}}
    expect: accepted
  - name: an amount takes the smallest exponent
    patch: {spec: {limits: {cpu: "8", memory: "1E-9223372036854775808"}}}
    expect: accepted
  - name: an amount refuses an exponent past 64 bits
    patch: {spec: {limits: {cpu: "8", memory: "1e+9223372036854775808"}}}
    expect: rejected
    errors: [{field: spec.limits, message: "an exponent must be a whole number"}]
  - name: an amount refuses a fractional exponent
    patch: {spec: {limits: {cpu: "8", memory: "1e1.5"}}}
    expect: rejected
    errors: [{field: spec.limits, message: "an exponent must be a whole number"}]
  - name: an exponent below the smallest
    patch: {spec: {limits: {cpu: "8", memory: "1e-9223372036854775809"}}}
    expect: rejected
    errors: [{field: spec.limits, message: "an exponent must be a whole number"}]
  - name: an exponent that ends in a point
    patch: {spec: {limits: {cpu: "8", memory: "1e3."}}}
    expect: rejected
    errors: [{field: spec.limits, message: "an exponent must be a whole number"}]
  - name: an exponent of twenty digits
    patch: {spec: {limits: {cpu: "8", memory: "1e99999999999999999999"}}}
    expect: rejected
    errors: [{field: spec.limits, message: "an exponent must be a whole number"}]
  - name: a bad exponent beside an integer
    patch: {spec: {limits: {cpu: 8, memory: "1e.5"}}}
    expect: rejected
    errors: [{field: spec.limits, message: "an exponent must be a whole number"}]
  - name: 64 characters
    patch: {spec: {limits: {cpu: "8", memory: *amount64}}}
    expect: accepted
  - name: 65 characters
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch: {spec: {limits: {cpu: "8", memory: *amount65}}}
    expect: rejected
    errors: [{field: spec.limits.memory, reason: FieldValueTooLong}]
  - name: 257 entries
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits.
    patch: {spec: {limits: *entries257}}
    expect: rejected
    errors: [{field: spec.limits, reason: FieldValueTooMany}]
