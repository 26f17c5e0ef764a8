package baseline

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	awsv1 "github.com/aws/karpenter-provider-aws/pkg/apis/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// checkNodeClass follows code that ends the process, that is not exported, or whose
// package would link the clients of AWS into the baseline.
func checkNodeClass(class *awsv1.EC2NodeClass) []metav1.StatusCause {
	// With a bad alias, to ask for the family would end this process too.
	if causes := checkAlias(class.Spec.AMISelectorTerms); causes != nil {
		return slices.Concat(causes, checkKubelet(class.Spec.Kubelet), checkVolumes(class.Spec.BlockDeviceMappings))
	}

	return slices.Concat(
		checkKubelet(class.Spec.Kubelet),
		checkVolumes(class.Spec.BlockDeviceMappings),
		checkDeviceNames(class.Spec.BlockDeviceMappings, class.AMIFamily()))
}

// podDevices holds the families that an alias can name, each with its EphemeralBlockDevice.
var podDevices = map[string]string{
	awsv1.AMIFamilyAL2:          "/dev/xvda",
	awsv1.AMIFamilyAL2023:       "/dev/xvda",
	awsv1.AMIFamilyBottlerocket: "/dev/xvdb",
	awsv1.AMIFamilyWindows2019:  "/dev/sda1",
	awsv1.AMIFamilyWindows2022:  "/dev/sda1",
	awsv1.AMIFamilyWindows2025:  "/dev/sda1",
}

// checkAlias follows EC2NodeClass.Alias, which reads the first alias and calls log.Fatalf on a bad one.
func checkAlias(terms []awsv1.AMISelectorTerm) []metav1.StatusCause {
	i := slices.IndexFunc(terms, func(term awsv1.AMISelectorTerm) bool { return term.Alias != "" })
	if i < 0 {
		return nil
	}

	parts := strings.Split(terms[i].Alias, "@")
	for family := range podDevices {
		if len(parts) == 2 && parts[0] == strings.ToLower(family) {
			return nil
		}
	}

	return refuse(fmt.Sprintf("spec.amiSelectorTerms[%d].alias", i),
		"Karpenter would exit, since it is not a known family, one @ and a version")
}

// checkKubelet follows instancetype.NewInstanceType, which parses these amounts with MustParse.
func checkKubelet(kubelet *awsv1.KubeletConfiguration) []metav1.StatusCause {
	if kubelet == nil {
		return nil
	}

	var causes []metav1.StatusCause
	parse := func(field, amount string) {
		if _, err := resource.ParseQuantity(amount); err != nil {
			causes = append(causes, invalid("spec.kubelet."+field, "Karpenter would panic: "+err.Error()))
		}
	}

	for _, name := range slices.Sorted(maps.Keys(kubelet.KubeReserved)) {
		parse("kubeReserved."+name, kubelet.KubeReserved[name])
	}
	for _, name := range slices.Sorted(maps.Keys(kubelet.SystemReserved)) {
		parse("systemReserved."+name, kubelet.SystemReserved[name])
	}

	// The other signals, and all soft thresholds, go to the kubelet unread.
	for _, signal := range []string{"memory.available", "nodefs.available"} {
		if threshold, ok := kubelet.EvictionHard[signal]; ok && !isPercentage(threshold) {
			parse("evictionHard."+signal, threshold)
		}
	}

	return causes
}

func isPercentage(text string) bool {
	number, err := strconv.ParseFloat(strings.Trim(text, "%"), 64)
	return strings.HasSuffix(text, "%") && err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// checkVolumes follows launchtemplate.blockDeviceMappings, which reads the volume of every device.
func checkVolumes(devices []*awsv1.BlockDeviceMapping) []metav1.StatusCause {
	var causes []metav1.StatusCause
	for i, device := range devices {
		field := fmt.Sprintf("spec.blockDeviceMappings[%d].ebs", i)

		switch {
		case device == nil || device.EBS == nil:
			causes = append(causes, invalid(field, "Karpenter would panic, since there is none"))
		case device.EBS.VolumeSize != nil && device.EBS.VolumeSize.Sign() <= 0:
			causes = append(causes, invalid(field+".volumeSize", "Karpenter would ask for a volume with no room"))
		}
	}

	return causes
}

// checkDeviceNames follows instancetype.ephemeralStorage. Unless a root volume has a
// size, that reads the names in turn until it finds the device that holds the pods.
func checkDeviceNames(devices []*awsv1.BlockDeviceMapping, family string) []metav1.StatusCause {
	if family == awsv1.AMIFamilyCustom || slices.Contains(devices, nil) {
		return nil
	}

	root := slices.IndexFunc(devices, func(device *awsv1.BlockDeviceMapping) bool { return device.RootVolume })
	if root >= 0 && devices[root].EBS != nil && devices[root].EBS.VolumeSize != nil {
		return nil
	}

	podDevice, known := podDevices[family]
	if !known {
		podDevice = podDevices[awsv1.AMIFamilyAL2]
	}

	for i, device := range devices {
		if device.DeviceName == nil {
			field := fmt.Sprintf("spec.blockDeviceMappings[%d].deviceName", i)
			return refuse(field, "Karpenter would panic, since there is none")
		}
		if *device.DeviceName == podDevice {
			break
		}
	}

	return nil
}
