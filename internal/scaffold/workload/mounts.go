package workload

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/unhook/unhook/internal/lists"
	"github.com/unhook/unhook/internal/scaffold/draft"
)

// mounts are a container's volumes.
type mounts struct {
	list []mount
	// files has the content of each file that a ConfigMap gives, by its clean, absolute path.
	files      map[string]string
	workingDir string
}

type mount struct {
	path, volume string
	isSubPath    bool
	// mayHoldCertificates is set for a Secret, and for a volume that is filled as the pod starts.
	mayHoldCertificates bool
}

// isOfTLS reports whether a mount is named as one with certificates.
func (m mount) isOfTLS() bool {
	return m.mayHoldCertificates && (mentionsTLS(m.path) || mentionsTLS(m.volume))
}

func mountsOf(c container, configMaps []corev1.ConfigMap) mounts {
	all := mounts{files: map[string]string{}, workingDir: path.Join("/", c.WorkingDir)}

	for _, mounted := range c.VolumeMounts {
		volumes := c.pod.Spec.Volumes
		i := slices.IndexFunc(volumes, func(volume corev1.Volume) bool { return volume.Name == mounted.Name })
		if i < 0 {
			continue
		}

		m := mount{
			path: path.Join("/", mounted.MountPath), volume: mounted.Name, isSubPath: mounted.SubPath != "",
			mayHoldCertificates: volumes[i].Secret != nil || volumes[i].EmptyDir != nil || volumes[i].CSI != nil,
		}
		for _, source := range projections(volumes[i]) {
			m.mayHoldCertificates = m.mayHoldCertificates || source.Secret != nil

			for file, content := range filesOf(source.ConfigMap, configMaps) {
				if subPath := path.Join("/", mounted.SubPath); within(file, subPath) {
					all.files[path.Join(m.path, strings.TrimPrefix(file, subPath))] = content
				}
			}
		}
		all.list = append(all.list, m)
	}

	return all
}

// projections returns a projected volume's sources, or a ConfigMap volume as one.
func projections(volume corev1.Volume) []corev1.VolumeProjection {
	switch {
	case volume.Projected != nil:
		return volume.Projected.Sources
	case volume.ConfigMap != nil:
		return []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: volume.ConfigMap.LocalObjectReference, Items: volume.ConfigMap.Items,
		}}}
	}
	return nil
}

// filesOf returns a ConfigMap's files by their paths in the volume, which start with a slash and cannot leave it.
func filesOf(source *corev1.ConfigMapProjection, configMaps []corev1.ConfigMap) map[string]string {
	if source == nil {
		return nil
	}
	configMap, _ := findConfigMap(configMaps, source.Name)

	data := map[string]string{}
	maps.Copy(data, configMap.Data)
	for key, content := range configMap.BinaryData {
		data[key] = string(content)
	}

	files := map[string]string{}
	for key, content := range data {
		if len(source.Items) == 0 {
			files[path.Join("/", key)] = content
		}
		for _, item := range source.Items {
			if item.Key == key {
				files[path.Join("/", item.Path)] = content
			}
		}
	}
	return files
}

// within reports whether a clean, absolute path is a folder, or lies beneath it.
func within(file, folder string) bool {
	return file == folder || strings.HasPrefix(file, strings.TrimSuffix(folder, "/")+"/")
}

// holding returns the innermost mount in which an absolute path lies, or nil.
func (m mounts) holding(value string) *mount {
	holders := lists.Filter(m.list, func(each mount) bool { return within(path.Clean(value), each.path) })
	if len(holders) == 0 {
		return nil
	}
	return new(slices.MaxFunc(holders, func(a, b mount) int { return len(a.path) - len(b.path) }))
}

// named returns the path in the container that a value names, and the ConfigMaps' files that are there.
func (m mounts) named(value string) (at string, files []string) {
	at = path.Clean(value)
	if !path.IsAbs(at) {
		at = path.Join(m.workingDir, at)
	}

	// A plain word is not taken for a folder, nor is the root.
	isPath := strings.Contains(value, "/") && at != "/"
	return at, lists.Filter(slices.Sorted(maps.Keys(m.files)), func(file string) bool {
		return file == at || isPath && within(file, at)
	})
}

// copyMounted returns the ConfigMaps' files that options name, and points the options at those copies.
func (p *plan) copyMounted(folder, runsIn string) []draft.File {
	var copies []draft.File
	folder = path.Join(folder, "mounts")

	for _, o := range p.where(func(*option) bool { return true }) {
		at, files := p.mounts.named(o.value)
		if len(files) == 0 {
			continue
		}

		for _, file := range files {
			copies = append(copies, draft.File{Path: path.Join(folder, file), Content: p.mounts.files[file]})
		}
		copied, _ := filepath.Rel(path.Join("/", runsIn), path.Join("/", folder, at)) // both are absolute
		o.set(filepath.ToSlash(copied))
		p.notes.Find("the ConfigMap that %s names, copied to %s", o, path.Join(folder, at))
	}

	return lists.Distinct(copies)
}

// setsListener matches a key of a configuration file that is about a port or a certificate.
var setsListener = regexp.MustCompile(
	`(?m)^[^#\n]*(\b(port|cert)|[a-z](Port|Cert)|[bB]ind_?[aA]ddress|_port|_cert)\w*"?\s*[:=]`).MatchString

// noteUnpointed says which of the copied files have settings that init would have changed in a flag.
func (p *plan) noteUnpointed(copies []draft.File) {
	for _, file := range copies {
		if setsListener(file.Content) {
			p.notes.Advise("Check the ports and certificate folders in %s; init sets none inside a file.", file.Path)
		}
	}
}

// dropUnmounted drops the options that still name a path in a volume, which is not there outside the pod.
func (p *plan) dropUnmounted() {
	p.leaveOut("the path is in a volume that only the pod has", func(o *option) bool {
		return p.mounts.holding(o.value) != nil
	})
}
