# Objects stored before the rules existed. A rule is not held against a place that the request leaves as it was.
base: _base.yaml
anchors:
  - &word64 aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - &broken
    metadata: {name: old.name, finalizers: [karpenter.sh/termination]}
    spec:
      template:
        metadata: {labels: {k8s.io/a: b, "bad key": c}}
        spec:
          requirements:
            - {key: kubernetes.io/hostname, operator: In}
            - {key: karpenter.sh/nodepool, operator: Gt, values: ["a b"]}
          taints:
            - {key: *word64, effect: NoSchedule, value: *word64, timeAdded: "2031-05-06t07:08:09z"}
            - {key: gpu, effect: NoSchedule}
            - {key: gpu, effect: NoSchedule}
          startupTaints:
            - {key: *word64, effect: NoSchedule, value: *word64, timeAdded: "2031-05-06t07:08:09z"}
            - {key: gpu, effect: NoSchedule}
            - {key: gpu, effect: NoSchedule}
      limits: {cpu: "1e.5"}
      disruption: {consolidateAfter: "1minute", expireAfter: "1hour", budgets: [{schedule: "a b c d e"}]}
  # Apart from the rest, since past 4 KB of warnings the server drops some at random.
  - &brokenKubelet
    metadata: {finalizers: [karpenter.sh/termination]}
    spec:
      template:
        spec:
          kubelet:
            imageGCHighThresholdPercent: 10
            imageGCLowThresholdPercent: 20
            kubeReserved: {gpu: "-1"}
            systemReserved: {cpu: "9223372036854775808"}
            evictionHard: {disk: ""}
            evictionSoft: {memory.available: "1e.5"}
            evictionSoftGracePeriod: {pid.available: soon}
  - &taints600 [{key: t0}, {key: t1}, {key: t2}, {key: t3}, {key: t4}, {key: t5}, {key: t6}, {key: t7}, {key: t8}, {key: t9},
    {key: t10}, {key: t11}, {key: t12}, {key: t13}, {key: t14}, {key: t15}, {key: t16}, {key: t17}, {key: t18}, {key: t19},
    {key: t20}, {key: t21}, {key: t22}, {key: t23}, {key: t24}, {key: t25}, {key: t26}, {key: t27}, {key: t28}, {key: t29},
    {key: t30}, {key: t31}, {key: t32}, {key: t33}, {key: t34}, {key: t35}, {key: t36}, {key: t37}, {key: t38}, {key: t39},
    {key: t40}, {key: t41}, {key: t42}, {key: t43}, {key: t44}, {key: t45}, {key: t46}, {key: t47}, {key: t48}, {key: t49},
    {key: t50}, {key: t51}, {key: t52}, {key: t53}, {key: t54}, {key: t55}, {key: t56}, {key: t57}, {key: t58}, {key: t59},
    {key: t60}, {key: t61}, {key: t62}, {key: t63}, {key: t64}, {key: t65}, {key: t66}, {key: t67}, {key: t68}, {key: t69},
    {key: t70}, {key: t71}, {key: t72}, {key: t73}, {key: t74}, {key: t75}, {key: t76}, {key: t77}, {key: t78}, {key: t79},
    {key: t80}, {key: t81}, {key: t82}, {key: t83}, {key: t84}, {key: t85}, {key: t86}, {key: t87}, {key: t88}, {key: t89},
    {key: t90}, {key: t91}, {key: t92}, {key: t93}, {key: t94}, {key: t95}, {key: t96}, {key: t97}, {key: t98}, {key: t99},
    {key: t100}, {key: t101}, {key: t102}, {key: t103}, {key: t104}, {key: t105}, {key: t106}, {key: t107}, {key: t108},
    {key: t109}, {key: t110}, {key: t111}, {key: t112}, {key: t113}, {key: t114}, {key: t115}, {key: t116}, {key: t117},
    {key: t118}, {key: t119}, {key: t120}, {key: t121}, {key: t122}, {key: t123}, {key: t124}, {key: t125}, {key: t126},
    {key: t127}, {key: t128}, {key: t129}, {key: t130}, {key: t131}, {key: t132}, {key: t133}, {key: t134}, {key: t135},
    {key: t136}, {key: t137}, {key: t138}, {key: t139}, {key: t140}, {key: t141}, {key: t142}, {key: t143}, {key: t144},
    {key: t145}, {key: t146}, {key: t147}, {key: t148}, {key: t149}, {key: t150}, {key: t151}, {key: t152}, {key: t153},
    {key: t154}, {key: t155}, {key: t156}, {key: t157}, {key: t158}, {key: t159}, {key: t160}, {key: t161}, {key: t162},
    {key: t163}, {key: t164}, {key: t165}, {key: t166}, {key: t167}, {key: t168}, {key: t169}, {key: t170}, {key: t171},
    {key: t172}, {key: t173}, {key: t174}, {key: t175}, {key: t176}, {key: t177}, {key: t178}, {key: t179}, {key: t180},
    {key: t181}, {key: t182}, {key: t183}, {key: t184}, {key: t185}, {key: t186}, {key: t187}, {key: t188}, {key: t189},
    {key: t190}, {key: t191}, {key: t192}, {key: t193}, {key: t194}, {key: t195}, {key: t196}, {key: t197}, {key: t198},
    {key: t199}, {key: t200}, {key: t201}, {key: t202}, {key: t203}, {key: t204}, {key: t205}, {key: t206}, {key: t207},
    {key: t208}, {key: t209}, {key: t210}, {key: t211}, {key: t212}, {key: t213}, {key: t214}, {key: t215}, {key: t216},
    {key: t217}, {key: t218}, {key: t219}, {key: t220}, {key: t221}, {key: t222}, {key: t223}, {key: t224}, {key: t225},
    {key: t226}, {key: t227}, {key: t228}, {key: t229}, {key: t230}, {key: t231}, {key: t232}, {key: t233}, {key: t234},
    {key: t235}, {key: t236}, {key: t237}, {key: t238}, {key: t239}, {key: t240}, {key: t241}, {key: t242}, {key: t243},
    {key: t244}, {key: t245}, {key: t246}, {key: t247}, {key: t248}, {key: t249}, {key: t250}, {key: t251}, {key: t252},
    {key: t253}, {key: t254}, {key: t255}, {key: t256}, {key: t257}, {key: t258}, {key: t259}, {key: t260}, {key: t261},
    {key: t262}, {key: t263}, {key: t264}, {key: t265}, {key: t266}, {key: t267}, {key: t268}, {key: t269}, {key: t270},
    {key: t271}, {key: t272}, {key: t273}, {key: t274}, {key: t275}, {key: t276}, {key: t277}, {key: t278}, {key: t279},
    {key: t280}, {key: t281}, {key: t282}, {key: t283}, {key: t284}, {key: t285}, {key: t286}, {key: t287}, {key: t288},
    {key: t289}, {key: t290}, {key: t291}, {key: t292}, {key: t293}, {key: t294}, {key: t295}, {key: t296}, {key: t297},
    {key: t298}, {key: t299}, {key: t300}, {key: t301}, {key: t302}, {key: t303}, {key: t304}, {key: t305}, {key: t306},
    {key: t307}, {key: t308}, {key: t309}, {key: t310}, {key: t311}, {key: t312}, {key: t313}, {key: t314}, {key: t315},
    {key: t316}, {key: t317}, {key: t318}, {key: t319}, {key: t320}, {key: t321}, {key: t322}, {key: t323}, {key: t324},
    {key: t325}, {key: t326}, {key: t327}, {key: t328}, {key: t329}, {key: t330}, {key: t331}, {key: t332}, {key: t333},
    {key: t334}, {key: t335}, {key: t336}, {key: t337}, {key: t338}, {key: t339}, {key: t340}, {key: t341}, {key: t342},
    {key: t343}, {key: t344}, {key: t345}, {key: t346}, {key: t347}, {key: t348}, {key: t349}, {key: t350}, {key: t351},
    {key: t352}, {key: t353}, {key: t354}, {key: t355}, {key: t356}, {key: t357}, {key: t358}, {key: t359}, {key: t360},
    {key: t361}, {key: t362}, {key: t363}, {key: t364}, {key: t365}, {key: t366}, {key: t367}, {key: t368}, {key: t369},
    {key: t370}, {key: t371}, {key: t372}, {key: t373}, {key: t374}, {key: t375}, {key: t376}, {key: t377}, {key: t378},
    {key: t379}, {key: t380}, {key: t381}, {key: t382}, {key: t383}, {key: t384}, {key: t385}, {key: t386}, {key: t387},
    {key: t388}, {key: t389}, {key: t390}, {key: t391}, {key: t392}, {key: t393}, {key: t394}, {key: t395}, {key: t396},
    {key: t397}, {key: t398}, {key: t399}, {key: t400}, {key: t401}, {key: t402}, {key: t403}, {key: t404}, {key: t405},
    {key: t406}, {key: t407}, {key: t408}, {key: t409}, {key: t410}, {key: t411}, {key: t412}, {key: t413}, {key: t414},
    {key: t415}, {key: t416}, {key: t417}, {key: t418}, {key: t419}, {key: t420}, {key: t421}, {key: t422}, {key: t423},
    {key: t424}, {key: t425}, {key: t426}, {key: t427}, {key: t428}, {key: t429}, {key: t430}, {key: t431}, {key: t432},
    {key: t433}, {key: t434}, {key: t435}, {key: t436}, {key: t437}, {key: t438}, {key: t439}, {key: t440}, {key: t441},
    {key: t442}, {key: t443}, {key: t444}, {key: t445}, {key: t446}, {key: t447}, {key: t448}, {key: t449}, {key: t450},
    {key: t451}, {key: t452}, {key: t453}, {key: t454}, {key: t455}, {key: t456}, {key: t457}, {key: t458}, {key: t459},
    {key: t460}, {key: t461}, {key: t462}, {key: t463}, {key: t464}, {key: t465}, {key: t466}, {key: t467}, {key: t468},
    {key: t469}, {key: t470}, {key: t471}, {key: t472}, {key: t473}, {key: t474}, {key: t475}, {key: t476}, {key: t477},
    {key: t478}, {key: t479}, {key: t480}, {key: t481}, {key: t482}, {key: t483}, {key: t484}, {key: t485}, {key: t486},
    {key: t487}, {key: t488}, {key: t489}, {key: t490}, {key: t491}, {key: t492}, {key: t493}, {key: t494}, {key: t495},
    {key: t496}, {key: t497}, {key: t498}, {key: t499}, {key: t500}, {key: t501}, {key: t502}, {key: t503}, {key: t504},
    {key: t505}, {key: t506}, {key: t507}, {key: t508}, {key: t509}, {key: t510}, {key: t511}, {key: t512}, {key: t513},
    {key: t514}, {key: t515}, {key: t516}, {key: t517}, {key: t518}, {key: t519}, {key: t520}, {key: t521}, {key: t522},
    {key: t523}, {key: t524}, {key: t525}, {key: t526}, {key: t527}, {key: t528}, {key: t529}, {key: t530}, {key: t531},
    {key: t532}, {key: t533}, {key: t534}, {key: t535}, {key: t536}, {key: t537}, {key: t538}, {key: t539}, {key: t540},
    {key: t541}, {key: t542}, {key: t543}, {key: t544}, {key: t545}, {key: t546}, {key: t547}, {key: t548}, {key: t549},
    {key: t550}, {key: t551}, {key: t552}, {key: t553}, {key: t554}, {key: t555}, {key: t556}, {key: t557}, {key: t558},
    {key: t559}, {key: t560}, {key: t561}, {key: t562}, {key: t563}, {key: t564}, {key: t565}, {key: t566}, {key: t567},
    {key: t568}, {key: t569}, {key: t570}, {key: t571}, {key: t572}, {key: t573}, {key: t574}, {key: t575}, {key: t576},
    {key: t577}, {key: t578}, {key: t579}, {key: t580}, {key: t581}, {key: t582}, {key: t583}, {key: t584}, {key: t585},
    {key: t586}, {key: t587}, {key: t588}, {key: t589}, {key: t590}, {key: t591}, {key: t592}, {key: t593}, {key: t594},
    {key: t595}, {key: t596}, {key: t597}, {key: t598}, {key: t599}]
cases:
  - name: a broken object loses its finalizer
    labels: [departs]
    note: >-
      Stored faults. Karpenter's CRD rules crashed on the stored fault, which refused the update. We let a fault stay,
      so that it cannot block a deletion.
    legacy: true
    oldPatch: *broken
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: a broken object takes a label
    labels: [departs]
    note: >-
      Stored faults. Karpenter's CRD rules crashed on the stored fault, which refused the update. We judge only what
      an update changes.
    legacy: true
    oldPatch: *broken
    patch: {metadata: {labels: {team: blue}}}
    expect: accepted
  - name: a broken object takes a status
    labels: [departs]
    note: >-
      Stored faults. Karpenter's CRD rules crashed on the stored fault, which refused the update. We let a fault stay,
      so that it cannot block the controller.
    legacy: true
    subresource: status
    oldPatch: *broken
    patch: {status: {resources: {cpu: "4"}}}
    expect: accepted
  - name: a broken object is deleted
    legacy: true
    operation: DELETE
    oldPatch: *broken
    expect: accepted
  - name: a broken kubelet loses its finalizer
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook could not decode the stored fault, and refused the update. We let a fault
      stay, so that it cannot block a deletion.
    legacy: true
    oldPatch: *brokenKubelet
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: a broken kubelet takes a status
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook could not decode the stored fault, and refused the update. We let a fault
      stay, so that it cannot block the controller.
    legacy: true
    subresource: status
    oldPatch: *brokenKubelet
    patch: {status: {resources: {cpu: "4"}}}
    expect: accepted
  - name: a broken kubelet does not block an edit beside it
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook could not decode the stored fault, and refused the update. We judge only what
      an update changes.
    legacy: true
    oldPatch: *brokenKubelet
    patch: {spec: {template: {spec: {nodeClassRef: {name: other}}}}}
    expect: accepted
  - name: an edit beside the faults wakes only the rule that spans both taint lists
    legacy: true
    oldPatch: *broken
    patch: {spec: {template: {spec: {nodeClassRef: {name: other}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.startupTaints, message: "as one in taints"}]
  - name: an object with an empty spec loses its finalizer
    legacy: true
    oldPatch: [{op: add, path: /metadata/finalizers, value: [karpenter.sh/termination]}, {op: add, path: /spec, value: {}}]
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: an object that lacks required fields loses its finalizer
    labels: [departs]
    note: >-
      Stored faults. Karpenter's CRD rules crashed on the stored fault, which refused the update. We let a fault stay,
      so that it cannot block a deletion.
    legacy: true
    oldPatch:
      metadata: {finalizers: [karpenter.sh/termination]}
      spec: {template: {spec: {requirements: [{}], taints: [{}], startupTaints: [{}]}}}
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: an object that is over the bounds loses its finalizer
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook could not decode the stored fault, and refused the update. We let a fault
      stay, so that it cannot block a deletion. Comparing this many taints with each other would overrun the cost
      limit.
    legacy: true
    oldPatch:
      metadata: {finalizers: [karpenter.sh/termination]}
      spec: {template: {spec: {taints: *taints600, startupTaints: *taints600, kubelet: {maxPods: 2147483648}}}}
    patch: {metadata: {finalizers: null}}
    expect: accepted
  - name: a bad requirement does not block an edit elsewhere
    labels: [departs]
    note: >-
      Stored faults. Karpenter's CRD rules crashed on the stored fault, which refused the update. We judge only what
      an update changes.
    legacy: true
    oldPatch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In}}]
    patch: {spec: {template: {spec: {nodeClassRef: {name: other}}}}}
    expect: accepted
  - name: a bad requirement is judged again when the list grows
    legacy: true
    oldPatch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In}}]
    patch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: Exists}}]
    expect: rejected
    errors: [{field: spec.template.spec.requirements, message: "needs at least one value"}]
  - name: a bad requirement is mended
    legacy: true
    oldPatch: [{op: add, path: /spec/template/spec/requirements/-, value: {key: team, operator: In}}]
    patch: [{op: add, path: /spec/template/spec/requirements/2/values, value: [blue]}]
    expect: accepted
  - name: repeated taints do not block new startup taints
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook judged the whole object again, and refused the update. We judge only what an
      update changes.
    legacy: true
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}}}
    patch: {spec: {template: {spec: {startupTaints: [{key: other, effect: NoSchedule}]}}}}
    expect: accepted
  - name: repeated taints are judged again when the list grows
    legacy: true
    oldPatch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}}}
    patch: [{op: add, path: /spec/template/spec/taints/-, value: {key: other, effect: NoSchedule}}]
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "two taints have the same key and effect"}]
  - name: bad reservations do not block another kubelet setting
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook judged the whole object again, and refused the update. We judge only what an
      update changes.
    legacy: true
    oldPatch: {spec: {template: {spec: {kubelet: {kubeReserved: {cpu: "-1"}, systemReserved: {cpu: "-1"}}}}}}
    patch: {spec: {template: {spec: {kubelet: {maxPods: 10}}}}}
    expect: accepted
  - name: bad thresholds do not block another kubelet setting
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook judged the whole object again, and refused the update. We judge only what an
      update changes.
    legacy: true
    oldPatch:
      spec:
        template:
          spec:
            kubelet:
              evictionHard: {memory.available: ""}
              evictionSoft: {memory.available: ""}
              evictionSoftGracePeriod: {memory.available: "1m"}
    patch: {spec: {template: {spec: {kubelet: {maxPods: 10}}}}}
    expect: accepted
  - name: a bad reservation is judged again when its map changes
    legacy: true
    oldPatch: {spec: {template: {spec: {kubelet: {kubeReserved: {cpu: "-1"}}}}}}
    patch: {spec: {template: {spec: {kubelet: {kubeReserved: {pid: "1"}}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.kubeReserved, message: "may not be negative"}]
  - name: a bad grace period does not block a new threshold
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook could not decode the stored fault, and refused the update. We judge only what
      an update changes.
    legacy: true
    oldPatch:
      spec:
        template:
          spec:
            kubelet:
              evictionSoft: {memory.available: "5%", pid.available: "5%"}
              evictionSoftGracePeriod: {memory.available: "1m", pid.available: soon}
    patch: {spec: {template: {spec: {kubelet: {evictionSoft: {memory.available: "9%"}}}}}}
    expect: accepted
  - name: crossed thresholds do not block an edit outside the kubelet
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook judged the whole object again, and refused the update. We judge only what an
      update changes.
    legacy: true
    oldPatch: {spec: {template: {spec: {kubelet: {imageGCHighThresholdPercent: 10, imageGCLowThresholdPercent: 20}}}}}
    patch: {spec: {template: {spec: {nodeClassRef: {name: other}}}}}
    expect: accepted
  - name: crossed thresholds are judged again when the kubelet changes
    legacy: true
    oldPatch: {spec: {template: {spec: {kubelet: {imageGCHighThresholdPercent: 10, imageGCLowThresholdPercent: 20}}}}}
    patch: {spec: {template: {spec: {kubelet: {maxPods: 10}}}}}
    expect: rejected
    errors: [{field: spec.template.spec.kubelet.imageGCHighThresholdPercent, message: "must be greater than"}]
  - name: a stored number past 32 bits does not hide a new fault
    legacy: true
    oldPatch: {spec: {template: {spec: {kubelet: {maxPods: 2147483648}}}}}
    patch: {spec: {template: {spec: {taints: [{key: gpu, effect: NoSchedule}, {key: gpu, effect: NoSchedule}]}}}}
    expect: rejected
    errors: [{field: spec.template.spec.taints, message: "two taints have the same key and effect"}]
  - name: a bad limit does not block an edit elsewhere
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook could not decode the stored fault, and refused the update. We judge only what
      an update changes.
    legacy: true
    oldPatch: {spec: {limits: {cpu: "8", memory: "1e.5"}}}
    patch: {spec: {template: {spec: {nodeClassRef: {name: other}}}}}
    expect: accepted
  - name: a bad limit is judged again when its map changes
    legacy: true
    oldPatch: {spec: {limits: {cpu: "8", memory: "1e.5"}}}
    patch: {spec: {limits: {pods: "1"}}}
    expect: rejected
    errors: [{field: spec.limits, message: "an exponent must be a whole number"}]
  - name: a broken object takes a weight
    labels: [departs]
    note: >-
      Stored faults. Karpenter's CRD rules crashed on the stored fault, which refused the update. We judge only what
      an update changes.
    legacy: true
    oldPatch: *broken
    patch: {spec: {weight: 5}}
    expect: accepted
  - name: a bad label is judged again when its map changes
    legacy: true
    oldPatch: {spec: {template: {metadata: {labels: {"bad key": a}}}}}
    patch: {spec: {template: {metadata: {labels: {team: blue}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: "a key must be at most 63 letters"}]
  - name: a label of the wrong type is judged again when its map changes
    note: The schema passes over a stored value by its key, and the webhook's decoder does not say which key it failed at.
    legacy: true
    oldPatch: {spec: {template: {metadata: {labels: {tier: 1}}}}}
    patch: {spec: {template: {metadata: {labels: {team: blue}}}}}
    expect: rejected
    errors: [{field: spec.template.metadata.labels, message: must be of type}]
  - name: a bad expireAfter does not block new budgets
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook could not decode the stored fault, and refused the update. We judge only what
      an update changes.
    legacy: true
    oldPatch: {spec: {disruption: {expireAfter: "1hour"}}}
    patch: {spec: {disruption: {budgets: [{nodes: "1"}]}}}
    expect: accepted
  - name: a bad consolidateAfter does not block a new expireAfter
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook could not decode the stored fault, and refused the update. We judge only what
      an update changes.
    legacy: true
    oldPatch: {spec: {disruption: {consolidationPolicy: WhenEmpty, consolidateAfter: "1minute"}}}
    patch: {spec: {disruption: {expireAfter: "1h"}}}
    expect: accepted
  - name: a bad schedule does not block a new expireAfter
    labels: [departs]
    note: >-
      Stored faults. Karpenter's webhook judged the whole object again, and refused the update. We judge only what an
      update changes.
    legacy: true
    oldPatch: {spec: {disruption: {budgets: [{schedule: "a b c d e", duration: "1h"}]}}}
    patch: {spec: {disruption: {expireAfter: "1h"}}}
    expect: accepted
  - name: a stranded consolidateAfter is judged again when disruption changes
    legacy: true
    oldPatch: {spec: {disruption: {consolidateAfter: "1m"}}}
    patch: {spec: {disruption: {expireAfter: "1h"}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter, message: "must be Never or absent"}]
