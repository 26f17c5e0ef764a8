# Objects at every bound at once.
base: _base.yaml
anchors:
  twenty-tags: &twenty-tags {
    t01: a, t02: a, t03: a, t04: a, t05: a, t06: a, t07: a, t08: a, t09: a, t10: a, t11: a, t12: a, t13: a,
    t14: a, t15: a, t16: a, t17: a, t18: a, t19: a, t20: a}
  term: &t {tags: *twenty-tags}
  image: &i {name: golden, owner: self, tags: *twenty-tags}
  mapping: &m {deviceName: /dev/xvdb, rootVolume: false, ebs: {volumeSize: 59000Gi, snapshotID: snap-07c1}}
  thousand-tags: &thousand-tags {
    t000: a, t001: a, t002: a, t003: a, t004: a, t005: a, t006: a, t007: a, t008: a, t009: a, t010: a, t011: a,
    t012: a, t013: a, t014: a, t015: a, t016: a, t017: a, t018: a, t019: a, t020: a, t021: a, t022: a, t023: a,
    t024: a, t025: a, t026: a, t027: a, t028: a, t029: a, t030: a, t031: a, t032: a, t033: a, t034: a, t035: a,
    t036: a, t037: a, t038: a, t039: a, t040: a, t041: a, t042: a, t043: a, t044: a, t045: a, t046: a, t047: a,
    t048: a, t049: a, t050: a, t051: a, t052: a, t053: a, t054: a, t055: a, t056: a, t057: a, t058: a, t059: a,
    t060: a, t061: a, t062: a, t063: a, t064: a, t065: a, t066: a, t067: a, t068: a, t069: a, t070: a, t071: a,
    t072: a, t073: a, t074: a, t075: a, t076: a, t077: a, t078: a, t079: a, t080: a, t081: a, t082: a, t083: a,
    t084: a, t085: a, t086: a, t087: a, t088: a, t089: a, t090: a, t091: a, t092: a, t093: a, t094: a, t095: a,
    t096: a, t097: a, t098: a, t099: a, t100: a, t101: a, t102: a, t103: a, t104: a, t105: a, t106: a, t107: a,
    t108: a, t109: a, t110: a, t111: a, t112: a, t113: a, t114: a, t115: a, t116: a, t117: a, t118: a, t119: a,
    t120: a, t121: a, t122: a, t123: a, t124: a, t125: a, t126: a, t127: a, t128: a, t129: a, t130: a, t131: a,
    t132: a, t133: a, t134: a, t135: a, t136: a, t137: a, t138: a, t139: a, t140: a, t141: a, t142: a, t143: a,
    t144: a, t145: a, t146: a, t147: a, t148: a, t149: a, t150: a, t151: a, t152: a, t153: a, t154: a, t155: a,
    t156: a, t157: a, t158: a, t159: a, t160: a, t161: a, t162: a, t163: a, t164: a, t165: a, t166: a, t167: a,
    t168: a, t169: a, t170: a, t171: a, t172: a, t173: a, t174: a, t175: a, t176: a, t177: a, t178: a, t179: a,
    t180: a, t181: a, t182: a, t183: a, t184: a, t185: a, t186: a, t187: a, t188: a, t189: a, t190: a, t191: a,
    t192: a, t193: a, t194: a, t195: a, t196: a, t197: a, t198: a, t199: a, t200: a, t201: a, t202: a, t203: a,
    t204: a, t205: a, t206: a, t207: a, t208: a, t209: a, t210: a, t211: a, t212: a, t213: a, t214: a, t215: a,
    t216: a, t217: a, t218: a, t219: a, t220: a, t221: a, t222: a, t223: a, t224: a, t225: a, t226: a, t227: a,
    t228: a, t229: a, t230: a, t231: a, t232: a, t233: a, t234: a, t235: a, t236: a, t237: a, t238: a, t239: a,
    t240: a, t241: a, t242: a, t243: a, t244: a, t245: a, t246: a, t247: a, t248: a, t249: a, t250: a, t251: a,
    t252: a, t253: a, t254: a, t255: a, t256: a, t257: a, t258: a, t259: a, t260: a, t261: a, t262: a, t263: a,
    t264: a, t265: a, t266: a, t267: a, t268: a, t269: a, t270: a, t271: a, t272: a, t273: a, t274: a, t275: a,
    t276: a, t277: a, t278: a, t279: a, t280: a, t281: a, t282: a, t283: a, t284: a, t285: a, t286: a, t287: a,
    t288: a, t289: a, t290: a, t291: a, t292: a, t293: a, t294: a, t295: a, t296: a, t297: a, t298: a, t299: a,
    t300: a, t301: a, t302: a, t303: a, t304: a, t305: a, t306: a, t307: a, t308: a, t309: a, t310: a, t311: a,
    t312: a, t313: a, t314: a, t315: a, t316: a, t317: a, t318: a, t319: a, t320: a, t321: a, t322: a, t323: a,
    t324: a, t325: a, t326: a, t327: a, t328: a, t329: a, t330: a, t331: a, t332: a, t333: a, t334: a, t335: a,
    t336: a, t337: a, t338: a, t339: a, t340: a, t341: a, t342: a, t343: a, t344: a, t345: a, t346: a, t347: a,
    t348: a, t349: a, t350: a, t351: a, t352: a, t353: a, t354: a, t355: a, t356: a, t357: a, t358: a, t359: a,
    t360: a, t361: a, t362: a, t363: a, t364: a, t365: a, t366: a, t367: a, t368: a, t369: a, t370: a, t371: a,
    t372: a, t373: a, t374: a, t375: a, t376: a, t377: a, t378: a, t379: a, t380: a, t381: a, t382: a, t383: a,
    t384: a, t385: a, t386: a, t387: a, t388: a, t389: a, t390: a, t391: a, t392: a, t393: a, t394: a, t395: a,
    t396: a, t397: a, t398: a, t399: a, t400: a, t401: a, t402: a, t403: a, t404: a, t405: a, t406: a, t407: a,
    t408: a, t409: a, t410: a, t411: a, t412: a, t413: a, t414: a, t415: a, t416: a, t417: a, t418: a, t419: a,
    t420: a, t421: a, t422: a, t423: a, t424: a, t425: a, t426: a, t427: a, t428: a, t429: a, t430: a, t431: a,
    t432: a, t433: a, t434: a, t435: a, t436: a, t437: a, t438: a, t439: a, t440: a, t441: a, t442: a, t443: a,
    t444: a, t445: a, t446: a, t447: a, t448: a, t449: a, t450: a, t451: a, t452: a, t453: a, t454: a, t455: a,
    t456: a, t457: a, t458: a, t459: a, t460: a, t461: a, t462: a, t463: a, t464: a, t465: a, t466: a, t467: a,
    t468: a, t469: a, t470: a, t471: a, t472: a, t473: a, t474: a, t475: a, t476: a, t477: a, t478: a, t479: a,
    t480: a, t481: a, t482: a, t483: a, t484: a, t485: a, t486: a, t487: a, t488: a, t489: a, t490: a, t491: a,
    t492: a, t493: a, t494: a, t495: a, t496: a, t497: a, t498: a, t499: a, t500: a, t501: a, t502: a, t503: a,
    t504: a, t505: a, t506: a, t507: a, t508: a, t509: a, t510: a, t511: a, t512: a, t513: a, t514: a, t515: a,
    t516: a, t517: a, t518: a, t519: a, t520: a, t521: a, t522: a, t523: a, t524: a, t525: a, t526: a, t527: a,
    t528: a, t529: a, t530: a, t531: a, t532: a, t533: a, t534: a, t535: a, t536: a, t537: a, t538: a, t539: a,
    t540: a, t541: a, t542: a, t543: a, t544: a, t545: a, t546: a, t547: a, t548: a, t549: a, t550: a, t551: a,
    t552: a, t553: a, t554: a, t555: a, t556: a, t557: a, t558: a, t559: a, t560: a, t561: a, t562: a, t563: a,
    t564: a, t565: a, t566: a, t567: a, t568: a, t569: a, t570: a, t571: a, t572: a, t573: a, t574: a, t575: a,
    t576: a, t577: a, t578: a, t579: a, t580: a, t581: a, t582: a, t583: a, t584: a, t585: a, t586: a, t587: a,
    t588: a, t589: a, t590: a, t591: a, t592: a, t593: a, t594: a, t595: a, t596: a, t597: a, t598: a, t599: a,
    t600: a, t601: a, t602: a, t603: a, t604: a, t605: a, t606: a, t607: a, t608: a, t609: a, t610: a, t611: a,
    t612: a, t613: a, t614: a, t615: a, t616: a, t617: a, t618: a, t619: a, t620: a, t621: a, t622: a, t623: a,
    t624: a, t625: a, t626: a, t627: a, t628: a, t629: a, t630: a, t631: a, t632: a, t633: a, t634: a, t635: a,
    t636: a, t637: a, t638: a, t639: a, t640: a, t641: a, t642: a, t643: a, t644: a, t645: a, t646: a, t647: a,
    t648: a, t649: a, t650: a, t651: a, t652: a, t653: a, t654: a, t655: a, t656: a, t657: a, t658: a, t659: a,
    t660: a, t661: a, t662: a, t663: a, t664: a, t665: a, t666: a, t667: a, t668: a, t669: a, t670: a, t671: a,
    t672: a, t673: a, t674: a, t675: a, t676: a, t677: a, t678: a, t679: a, t680: a, t681: a, t682: a, t683: a,
    t684: a, t685: a, t686: a, t687: a, t688: a, t689: a, t690: a, t691: a, t692: a, t693: a, t694: a, t695: a,
    t696: a, t697: a, t698: a, t699: a, t700: a, t701: a, t702: a, t703: a, t704: a, t705: a, t706: a, t707: a,
    t708: a, t709: a, t710: a, t711: a, t712: a, t713: a, t714: a, t715: a, t716: a, t717: a, t718: a, t719: a,
    t720: a, t721: a, t722: a, t723: a, t724: a, t725: a, t726: a, t727: a, t728: a, t729: a, t730: a, t731: a,
    t732: a, t733: a, t734: a, t735: a, t736: a, t737: a, t738: a, t739: a, t740: a, t741: a, t742: a, t743: a,
    t744: a, t745: a, t746: a, t747: a, t748: a, t749: a, t750: a, t751: a, t752: a, t753: a, t754: a, t755: a,
    t756: a, t757: a, t758: a, t759: a, t760: a, t761: a, t762: a, t763: a, t764: a, t765: a, t766: a, t767: a,
    t768: a, t769: a, t770: a, t771: a, t772: a, t773: a, t774: a, t775: a, t776: a, t777: a, t778: a, t779: a,
    t780: a, t781: a, t782: a, t783: a, t784: a, t785: a, t786: a, t787: a, t788: a, t789: a, t790: a, t791: a,
    t792: a, t793: a, t794: a, t795: a, t796: a, t797: a, t798: a, t799: a, t800: a, t801: a, t802: a, t803: a,
    t804: a, t805: a, t806: a, t807: a, t808: a, t809: a, t810: a, t811: a, t812: a, t813: a, t814: a, t815: a,
    t816: a, t817: a, t818: a, t819: a, t820: a, t821: a, t822: a, t823: a, t824: a, t825: a, t826: a, t827: a,
    t828: a, t829: a, t830: a, t831: a, t832: a, t833: a, t834: a, t835: a, t836: a, t837: a, t838: a, t839: a,
    t840: a, t841: a, t842: a, t843: a, t844: a, t845: a, t846: a, t847: a, t848: a, t849: a, t850: a, t851: a,
    t852: a, t853: a, t854: a, t855: a, t856: a, t857: a, t858: a, t859: a, t860: a, t861: a, t862: a, t863: a,
    t864: a, t865: a, t866: a, t867: a, t868: a, t869: a, t870: a, t871: a, t872: a, t873: a, t874: a, t875: a,
    t876: a, t877: a, t878: a, t879: a, t880: a, t881: a, t882: a, t883: a, t884: a, t885: a, t886: a, t887: a,
    t888: a, t889: a, t890: a, t891: a, t892: a, t893: a, t894: a, t895: a, t896: a, t897: a, t898: a, t899: a,
    t900: a, t901: a, t902: a, t903: a, t904: a, t905: a, t906: a, t907: a, t908: a, t909: a, t910: a, t911: a,
    t912: a, t913: a, t914: a, t915: a, t916: a, t917: a, t918: a, t919: a, t920: a, t921: a, t922: a, t923: a,
    t924: a, t925: a, t926: a, t927: a, t928: a, t929: a, t930: a, t931: a, t932: a, t933: a, t934: a, t935: a,
    t936: a, t937: a, t938: a, t939: a, t940: a, t941: a, t942: a, t943: a, t944: a, t945: a, t946: a, t947: a,
    t948: a, t949: a, t950: a, t951: a, t952: a, t953: a, t954: a, t955: a, t956: a, t957: a, t958: a, t959: a,
    t960: a, t961: a, t962: a, t963: a, t964: a, t965: a, t966: a, t967: a, t968: a, t969: a, t970: a, t971: a,
    t972: a, t973: a, t974: a, t975: a, t976: a, t977: a, t978: a, t979: a, t980: a, t981: a, t982: a, t983: a,
    t984: a, t985: a, t986: a, t987: a, t988: a, t989: a, t990: a, t991: a, t992: a, t993: a, t994: a, t995: a,
    t996: a, t997: a, t998: a, t999: a}
  largest: &largest
    spec:
      tags: *thousand-tags
      amiSelectorTerms: [
        *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i, *i,
        *i, *i, *i]
      subnetSelectorTerms: &thirty-terms [
        *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t,
        *t, *t, *t]
      securityGroupSelectorTerms: *thirty-terms
      blockDeviceMappings: [
        *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m,
        *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m, *m]
cases:
  - name: the largest class
    note: Every list and map is at its bound, so each rule is at its highest run-time cost.
    patch: *largest
    expect: accepted

  - name: an update that changes every part of the largest class
    oldPatch: *largest
    patch:
      - {op: replace, path: /spec/amiSelectorTerms/29/tags/t20, value: b}
      - {op: replace, path: /spec/subnetSelectorTerms/29/tags/t20, value: b}
      - {op: replace, path: /spec/securityGroupSelectorTerms/29/tags/t20, value: b}
      - {op: replace, path: /spec/blockDeviceMappings/49/deviceName, value: b}
      - {op: replace, path: /spec/tags/t999, value: b}
    expect: accepted

  - name: 1001 tags
    labels: [departs]
    note: >-
      Bounds. Karpenter had no such bound, and accepted this. Our rules need one to stay within CEL's cost limits. AWS
      itself takes 50 tags on a resource.
    patch: {spec: {tags: {<<: *thousand-tags, one: more}}}
    expect: rejected
    errors:
      - {field: spec.tags, reason: FieldValueTooMany}
