package kustomize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/pkg/util"
	"sigs.k8s.io/kustomize/api/types"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/source"
)

func hasEdits(edits argocd.Kustomize) bool {
	entries := len(edits.Images) + len(edits.Replicas) + len(edits.Patches) + len(edits.Components)
	metadata := len(edits.CommonLabels) + len(edits.CommonAnnotations)
	return entries+metadata > 0 || edits.NamePrefix+edits.NameSuffix+edits.Namespace != ""
}

// edit changes a kustomization as the repo server does with `kustomize edit`.
func edit(k *kustomization, edits argocd.Kustomize) error {
	k.changed = hasEdits(edits)
	fields := &k.fields
	fields.NamePrefix = cmp.Or(edits.NamePrefix, fields.NamePrefix)
	fields.NameSuffix = cmp.Or(edits.NameSuffix, fields.NameSuffix)
	fields.Namespace = cmp.Or(edits.Namespace, fields.Namespace)
	return cmp.Or(
		setImages(fields, edits.Images),
		setReplicas(fields, edits.Replicas),
		addLabels(fields, edits),
		addMetadata(&fields.CommonAnnotations, edits.CommonAnnotations, edits.ForceCommonAnnotations, "Annotations"),
		addPatches(fields, edits.Patches),
		addComponents(k, edits),
	)
}

// setImages replaces the entries of the same name. It also sorts the entries, which changes the result when
// one renames an image and another matches the new name.
func setImages(fields *types.Kustomization, overrides []string) error {
	if len(overrides) == 0 {
		return nil
	}
	slices.Reverse(fields.Images) // of two with one name, the first stays
	existing := lists.KeyBy(fields.Images, func(image types.Image) string { return image.Name })
	images := maps.Clone(existing)
	for _, override := range overrides {
		image, err := parseImage(override)
		if err != nil {
			return err
		}
		old := existing[image.Name]
		image.NewName = keepIfStar(image.NewName, old.NewName)
		image.NewTag = keepIfStar(image.NewTag, old.NewTag)
		image.Digest = keepIfStar(image.Digest, old.Digest)
		images[image.Name] = image
	}
	fields.Images = lists.SortedValues(images)
	return nil
}

// parseImage reads [NAME=]IMAGE[:TAG][@DIGEST].
func parseImage(override string) (types.Image, error) {
	oldName, replacement, renames := strings.Cut(override, "=")
	if !renames {
		oldName, replacement = "", override
	}
	name, tag, digest := util.SplitImageName(replacement)
	switch {
	case name == override:
		return types.Image{}, fmt.Errorf("%q in kustomize.images needs a new name, a tag or a digest", override)
	case oldName == "":
		return types.Image{Name: name, NewTag: tag, Digest: digest}, nil
	}
	return types.Image{Name: oldName, NewName: name, NewTag: tag, Digest: digest}, nil
}

func keepIfStar(value, old string) string {
	if value == "*" {
		return old
	}
	return value
}

func setReplicas(fields *types.Kustomization, overrides []argocd.KustomizeReplica) error {
	if len(overrides) == 0 {
		return nil
	}
	slices.Reverse(fields.Replicas)
	replicas := lists.KeyBy(fields.Replicas, func(replica types.Replica) string { return replica.Name })
	for _, override := range overrides {
		count, err := strconv.ParseInt(cmp.Or(override.Count.String(), "0"), 10, 64)
		if err != nil {
			return fmt.Errorf("the count of %s in kustomize.replicas is not a whole number", override.Name)
		}
		replicas[override.Name] = types.Replica{Name: override.Name, Count: count}
	}
	fields.Replicas = lists.SortedValues(replicas)
	return nil
}

func addLabels(fields *types.Kustomization, edits argocd.Kustomize) error {
	if len(edits.CommonLabels) == 0 {
		return nil
	}
	target := &fields.CommonLabels //nolint:staticcheck // kustomize edit still writes this field
	switch {
	case edits.LabelWithoutSelector:
		sameSettings := func(entry types.Label) bool {
			return !entry.IncludeSelectors && entry.IncludeTemplates == edits.LabelIncludeTemplates
		}
		if !slices.ContainsFunc(fields.Labels, sameSettings) {
			fields.Labels = append(fields.Labels, types.Label{IncludeTemplates: edits.LabelIncludeTemplates})
		}
		target = &fields.Labels[slices.IndexFunc(fields.Labels, sameSettings)].Pairs
	case edits.LabelIncludeTemplates:
		return errors.New("kustomize.labelIncludeTemplates needs kustomize.labelWithoutSelector")
	}
	return addMetadata(target, edits.CommonLabels, edits.ForceCommonLabels, "Labels")
}

// addMetadata adds labels or annotations. Each passes through a command line as KEY:VALUE, and so loses a
// pair of double quotes around its value.
func addMetadata(target *map[string]string, added map[string]string, force bool, kind string) error {
	if *target == nil && len(added) > 0 {
		*target = map[string]string{}
	}
	for _, name := range slices.Sorted(maps.Keys(added)) {
		key, value, _ := strings.Cut(name+":"+added[name], ":")
		if len(value) >= 2 && strings.HasPrefix(value, `"`) && strings.HasSuffix(value, `"`) {
			value = value[1 : len(value)-1]
		}
		if key == "" {
			return fmt.Errorf("kustomize.common%s has an empty key", kind)
		}
		if _, present := (*target)[key]; present && !force {
			return fmt.Errorf("%s is in both kustomize.common%s and the kustomization, which needs kustomize.forceCommon%[2]s", key, kind)
		}
		(*target)[key] = value
	}
	return nil
}

func addPatches(fields *types.Kustomization, patches []json.RawMessage) error {
	for i, encoded := range patches {
		var patch types.Patch
		if err := json.Unmarshal(encoded, &patch); err != nil {
			return fmt.Errorf("kustomize.patches[%d] is invalid: %w", i, err)
		}
		fields.Patches = append(fields.Patches, patch)
	}
	return nil
}

func addComponents(k *kustomization, edits argocd.Kustomize) error {
	for _, entry := range edits.Components {
		_, err := source.RealPath(k.fsys, path.Join(k.dir, entry))
		if err != nil && edits.IgnoreMissingComponents {
			continue
		}
		matches := []string{entry} // if nothing matches, it is a remote component or a missing one
		if _, isRemote := parseRemoteBase(entry); !isRemote && hasWildcard(entry) {
			found, err := glob(k, entry)
			if err != nil {
				return fmt.Errorf("%q in kustomize.components: %w", entry, err)
			}
			if len(found) > 0 {
				matches = found
			}
		}
		for _, component := range matches {
			if component != k.name && !slices.Contains(k.fields.Components, component) {
				k.fields.Components = append(k.fields.Components, component)
			}
		}
	}
	return nil
}

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, `*?[\`) }

// glob returns the paths that match, relative to the kustomization. Unlike fs.Glob, it takes .. and follows
// symlinks only within the repository. As in Kustomize, hidden files match only a pattern for hidden files.
func glob(k *kustomization, pattern string) ([]string, error) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, err
	}
	matches := []string{"."}
	for element := range strings.SplitSeq(path.Clean(pattern), "/") {
		var next []string
		for _, parent := range matches {
			for _, name := range matchingNames(k, parent, element) {
				next = append(next, path.Join(parent, name))
			}
			if len(next) > limit.Files {
				return nil, fmt.Errorf("it matches more than %d folders", limit.Files)
			}
		}
		matches = next
	}
	isHidden := func(name string) bool { return strings.HasPrefix(path.Base(name), ".") }
	return slices.DeleteFunc(matches, func(name string) bool { return isHidden(name) && !isHidden(pattern) }), nil
}

func matchingNames(k *kustomization, parent, element string) []string {
	if element == ".." {
		return []string{element}
	}
	resolved, err := source.RealPath(k.fsys, path.Join(k.dir, parent))
	if err != nil {
		return nil
	}
	entries, _ := fs.ReadDir(k.fsys, resolved) // a file has no entries
	return lists.Filter(lists.Map(entries, fs.DirEntry.Name), func(name string) bool {
		matched, _ := path.Match(element, name)
		return matched
	})
}
