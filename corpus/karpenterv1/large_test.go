package karpenterv1_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/unhook/unhook/spec"
)

// The most expensive text of each sort that the policies check.
var (
	longName     = strings.Repeat("n", 63)
	longDuration = strings.Repeat("1s", 50)
	longAmount   = strings.Repeat("1", 100)
	longTime     = "2032-02-29T07:08:09." + strings.Repeat("1", 79) + "Z"
)

func longKey(i int) string { return fmt.Sprintf("%s/%063d", strings.Repeat("d", 253), i) }

func listOf(n int, item func(i int) fields) []fields {
	items := make([]fields, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

func mapOf(n int, value string) fields {
	entries := fields{}
	for i := range n {
		entries[longKey(i)] = value
	}
	return entries
}

func taints(n int, effect string) []fields {
	return listOf(n, func(i int) fields {
		return fields{"key": longKey(i), "value": longKey(i), "effect": effect, "timeAdded": longTime}
	})
}

func requirement(key, value string, n int) fields {
	return fields{"key": key, "operator": "In", "values": slices.Repeat([]string{value}, n)}
}

func requirements(n int) []fields {
	return listOf(n, func(i int) fields {
		return fields{"key": longKey(i), "operator": "Gt", "values": []string{fmt.Sprintf("%063d", i)}}
	})
}

func disruption(budgets int) fields {
	return fields{"consolidateAfter": longDuration, "budgets": listOf(budgets, func(int) fields {
		return fields{"nodes": strings.Repeat("0", 100), "schedule": "@daily", "duration": longDuration}
	})}
}

// scheduled returns budgets whose schedules have so many characters in all, and as
// many months as fit. Each month but the last is too short for the day.
func scheduled(budgets, characters int) fields {
	each := characters / budgets
	schedule := fmt.Sprintf("%-*s", each, "0 0 30 "+strings.Repeat("2,", (each-10)/2)+"3 *")

	return fields{"consolidateAfter": longDuration, "budgets": listOf(budgets, func(int) fields {
		return fields{"nodes": "1", "schedule": schedule, "duration": longDuration}
	})}
}

func overlay(overlaySpec fields) fields {
	whole := fields{"requirements": []fields{}}
	maps.Copy(whole, overlaySpec)

	return fields{
		"apiVersion": "karpenter.sh/v1alpha1", "kind": "NodeOverlay", "metadata": fields{"name": "discount"},
		"spec": whole,
	}
}

// with sets a field of an object's spec.
func with(object fields, value any, path ...string) fields {
	parent := object["spec"].(fields)
	for _, key := range path[:len(path)-1] {
		parent = parent[key].(fields)
	}

	parent[path[len(path)-1]] = value
	return object
}

func annotated(object, annotations fields) fields {
	return with(object, annotations, "template", "metadata", "annotations")
}

func nodeClass(periods, devices, interfaces int) fields {
	volume := fields{
		"volumeSize": longAmount, "snapshotID": "snap-0a1", "iops": 1, "throughput": 1, "volumeInitializationRate": 100,
	}

	kubelet := fields{
		"evictionSoft": mapOf(periods, "5%"), "evictionSoftGracePeriod": mapOf(periods, longDuration),
		"kubeReserved": mapOf(100, longAmount), "systemReserved": mapOf(100, longAmount),
		"evictionHard": mapOf(100, longAmount),
	}

	// Were the interfaces distinct, the CRD's own rule would overrun before the policy ran.
	sameInterface := fields{"networkCardIndex": 0, "deviceIndex": 0, "interfaceType": "interface"}

	return fields{
		"apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": fields{"name": "workers"},
		"spec": fields{
			"role":                       "worker-node",
			"amiSelectorTerms":           slices.Repeat([]fields{{"alias": "al2023@latest"}}, 1000),
			"subnetSelectorTerms":        []fields{{"id": "subnet-0a1"}},
			"securityGroupSelectorTerms": []fields{{"id": "sg-0a1"}},
			"kubelet":                    kubelet,
			"blockDeviceMappings":        slices.Repeat([]fields{{"deviceName": "/dev/xvdb", "ebs": volume}}, devices),
			"networkInterfaces":          slices.Repeat([]fields{sameInterface}, interfaces),
		},
	}
}

func capacityTypes(n int) fields { return requirement("karpenter.sh/capacity-type", "spot", n) }

func annotationsOf(bytes int) fields {
	return annotated(pool(nil, nil, nil), fields{"a": strings.Repeat("a", bytes-1)})
}

func TestPoliciesFinishWithinTheirBounds(t *testing.T) {
	const requestLimit = 3 << 20
	everything := func(values int) fields {
		return annotated(pool(fields{"limits": mapOf(1000, longAmount), "disruption": disruption(100)}, fields{
			"taints": taints(400, "NoSchedule"), "startupTaints": taints(400, "NoExecute"),
			"requirements": append(requirements(498), capacityTypes(10000), requirement("a", longName, values)),
			"expireAfter":  longDuration, "terminationGracePeriod": longDuration,
		}, mapOf(500, longName)), mapOf(500, strings.Repeat("a", 200)))
	}

	// filling is how many more values make an object as large as a request may be.
	filling := func(object fields) int {
		return (requestLimit - 1000 - len(encode(t, object))) / len(`"`+longName+`",`)
	}

	onlyValues := func(n int) fields {
		return pool(nil, fields{"requirements": []fields{requirement("a", longName, n)}}, nil)
	}

	anOverlay := func(values int) fields {
		return overlay(fields{
			"requirements": append(requirements(498), capacityTypes(10000), requirement("a", longName, values)),
			"capacity":     mapOf(1000, longAmount), "price": longAmount,
		})
	}

	report := runMade(t, []spec.Case{
		edit(t, "a pool at every bound that fills a request", everything(filling(everything(0))), spec.Accepted),
		edit(t, "a pool whose values fill a request", onlyValues(filling(onlyValues(0))), spec.Accepted),
		edit(t, "one long schedule", pool(fields{"disruption": scheduled(1, 5000)}, nil, nil), spec.Accepted),
		edit(t, "many schedules", pool(fields{"disruption": scheduled(100, 5000)}, nil, nil), spec.Accepted),
		edit(t, "annotations that fill a NodeClaim", annotationsOf(256<<10), spec.Accepted),
		edit(t, "an overlay at every bound that fills a request", anOverlay(filling(anOverlay(0))), spec.Accepted),
		edit(t, "a node class at every bound", nodeClass(100, 1000, 1000), spec.Accepted),
	})

	for _, result := range report.Cases {
		if result.Status != spec.StatusPass {
			t.Errorf("%s: the status is %s, and no gap may be needed", result.Name, result.Status)
		}
	}
}

func TestPoliciesRefuseBeyondTheirBounds(t *testing.T) {
	longerTime := fields{"key": "a", "effect": "NoSchedule", "timeAdded": strings.Replace(longTime, ".", ".1", 1)}
	tooManyImages := slices.Repeat([]fields{{"alias": "al2@v1"}}, 1001)

	var cases []spec.Case
	for name, object := range map[string]fields{
		"taints":             pool(nil, fields{"taints": taints(401, "NoSchedule")}, nil),
		"startup taints":     pool(nil, fields{"startupTaints": taints(401, "NoSchedule")}, nil),
		"budgets":            pool(fields{"disruption": disruption(101)}, nil, nil),
		"limits":             pool(fields{"limits": mapOf(1001, "1")}, nil, nil),
		"labels":             pool(nil, nil, mapOf(501, "a")),
		"requirements":       pool(nil, fields{"requirements": requirements(501)}, nil),
		"capacity types":     pool(nil, fields{"requirements": []fields{capacityTypes(10001)}}, nil),
		"an amount":          pool(fields{"limits": fields{"cpu": longAmount + "1"}}, nil, nil),
		"a time":             pool(nil, fields{"taints": []fields{longerTime}}, nil),
		"annotations":        annotated(pool(nil, nil, nil), mapOf(501, "a")),
		"schedules":          pool(fields{"disruption": scheduled(1, 5001)}, nil, nil),
		"capacity":           overlay(fields{"capacity": mapOf(1001, "1")}),
		"a price":            overlay(fields{"price": longAmount + "1"}),
		"reserved amounts":   with(nodeClass(1, 1, 1), mapOf(101, "1"), "kubelet", "kubeReserved"),
		"a reserved amount":  with(nodeClass(1, 1, 1), mapOf(1, longAmount+"1"), "kubelet", "systemReserved"),
		"image terms":        with(nodeClass(1, 1, 1), tooManyImages, "amiSelectorTerms"),
		"grace periods":      nodeClass(101, 1, 1),
		"block devices":      nodeClass(1, 1001, 1),
		"network interfaces": nodeClass(1, 1, 1001),
	} {
		cases = append(cases, edit(t, name, object, spec.Accepted))
	}

	for _, result := range runMade(t, cases).Cases {
		if result.Status != spec.StatusGap {
			t.Errorf("%s: the status is %s, and the policies must refuse it as too large", result.Name, result.Status)
		}
	}
}
