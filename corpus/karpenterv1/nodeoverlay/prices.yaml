# Karpenter panics on a price that is not a float.
base: _base.yaml
cases:
  - name: a price
    patch: {spec: {price: "0.25"}}
    expect: accepted
  - name: a surcharge
    patch: {spec: {priceAdjustment: "+.5"}}
    expect: accepted
  - name: a discount
    patch: {spec: {priceAdjustment: "-12.5%"}}
    expect: accepted
  - name: all of the price off
    patch: {spec: {priceAdjustment: "-100%"}}
    expect: accepted
  - name: a price of 100 digits
    patch: {spec: {price: "9999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999"}}
    expect: accepted
  - name: a price beyond a float
    patch: {spec: {price: "999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999"}}
    expect: rejected
    errors: [{field: spec.price}]
  - name: a surcharge beyond a float
    patch: {spec: {priceAdjustment: "+999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999999%"}}
    expect: rejected
    errors: [{field: spec.priceAdjustment}]
  - name: a stored price with an exponent
    legacy: true
    oldPatch: {spec: {price: "1e-3"}}
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a stored price with a currency
    legacy: true
    oldPatch: {spec: {price: "$1"}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.price}]
  - name: a stored percentage with no sign
    legacy: true
    oldPatch: {spec: {priceAdjustment: "10%"}}
    patch: {spec: {weight: 5}}
    expect: rejected
    errors: [{field: spec.priceAdjustment}]
