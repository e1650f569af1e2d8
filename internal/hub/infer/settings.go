package infer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/filetype"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub"
)

var (
	usesHelm         = lazy.Regexp(`(?m)^helmCharts:|kind: HelmChartInflationGenerator`)
	usesPlugins      = lazy.Regexp(`(?m)^(generators|transformers):`)
	readsFileOutside = lazy.Regexp(`(?m)^[^#\n]*[ =]\.\./\S+\.(ya?ml|json|env)\s*$`)
)

// buildOptionsFor returns the options that a kustomization does not build without.
func buildOptionsFor(text string) (options []string) {
	if usesHelm().MatchString(text) {
		options = append(options, "--enable-helm")
	}
	if strings.Contains(text, "../") && readsFileOutside().MatchString(text) {
		options = append(options, "--load-restrictor LoadRestrictionsNone")
	}
	return options
}

// neededBy takes any files, and looks at the kustomizations and the generators' configs among them.
func (s *survey) neededBy(files []string) []string {
	return lists.SortedSet(lists.FlatMap(lists.Filter(files, argocd.IsKustomization), func(kustomization string) []string {
		return s.needs.Get(kustomization, func() []string {
			text := s.read(kustomization)
			isChartConfig := func(file string) bool { return usesHelm().MatchString(s.read(file)) }
			if usesPlugins().MatchString(text) && slices.ContainsFunc(s.listedIn(kustomization), isChartConfig) {
				text += "\nhelmCharts:"
			}
			return buildOptionsFor(text)
		})
	}))
}

// buildOptions returns those that git states, with any more that the repository does not build without. It is "" if no
// kustomization needs one.
func (s *survey) buildOptions() string {
	needed := s.neededBy(s.files)
	if len(needed) == 0 {
		return ""
	}
	// Stating any option would turn off the plugins, which Roster otherwise takes to be on.
	hasPlugins := func(file string) bool { return argocd.IsKustomization(file) && usesPlugins().MatchString(s.read(file)) }
	stated := s.settingsIn(s.ofArgoCD)[argocd.KustomizeBuildOptionsKey]
	if stated == "" && slices.ContainsFunc(s.files, hasPlugins) {
		needed = append(needed, "--enable-alpha-plugins", "--enable-exec")
	}
	missing := lists.Filter(needed, func(option string) bool {
		return !strings.Contains(stated, strings.Fields(option)[0])
	})
	return strings.TrimSpace(stated + " " + strings.Join(missing, " "))
}

// inferredKeys are the settings that decide how a tree renders, and what the controllers delete.
var inferredKeys = append([]string{argocd.NewFileGlobbingKey, argocd.InstanceLabelKey}, argocd.SettingsKeys...)

// operatorFields are the fields of the operator's ArgoCD resource that stand for such a key.
var operatorFields = map[string]string{
	"kustomizeBuildOptions":  argocd.KustomizeBuildOptionsKey,
	"resourceTrackingMethod": argocd.TrackingMethodKey,
}

// settingsIn finds the keys wherever some files have them: in a ConfigMap, a patch, a generator or a chart's values.
func (s *survey) settingsIn(files []string) map[string]string {
	settings := map[string]string{}
	var visit func(key string, value any)
	visit = func(key string, value any) {
		key = cmp.Or(operatorFields[key], key)
		switch value := value.(type) {
		case string:
			literalKey, literal, _ := strings.Cut(value, "=")
			if slices.Contains(inferredKeys, literalKey) {
				key, value = literalKey, strings.Trim(literal, `"`)
			}
			if slices.Contains(inferredKeys, key) && !strings.Contains(value, "{{") {
				settings[key] = strings.TrimSpace(value)
			}
		case bool:
			visit(key, strconv.FormatBool(value))
		default:
			eachChildInOrder(value, visit)
		}
	}
	marks := slices.AppendSeq(slices.Clone(inferredKeys), maps.Keys(operatorFields))
	for _, file := range lists.Filter(files, filetype.IsYAML) {
		mayHaveKeys := s.texts[file] != "" || strings.Contains(file, "argo")
		hasMark := func(mark string) bool { return strings.Contains(s.read(file), mark) }
		if mayHaveKeys && slices.ContainsFunc(marks, hasMark) {
			for _, document := range s.parse(file).documents {
				visit("", document)
			}
		}
	}
	return settings
}

// settingsOf states what the hub's own tree does not render. It is nil if there is nothing to state, since stating one
// setting gives all the others their defaults.
func (s *survey) settingsOf(h *Hub) map[string]string {
	files := h.filesRead()
	settings := s.settingsIn(files)
	if len(s.neededBy(files)) > 0 {
		settings[argocd.KustomizeBuildOptionsKey] = s.trial.ArgoCDSettings[argocd.KustomizeBuildOptionsKey]
	}
	var usesPolicy, knowsParams bool
	for _, t := range h.trees {
		inTree := t.revision.Settings.InTree
		maps.DeleteFunc(settings, func(key, _ string) bool { return inTree.Config[key] != "" || inTree.Params[key] != "" })
		knowsParams = knowsParams || inTree.Params != nil
		hasPolicy := func(appSet *hub.ApplicationSet) bool { return appSet.Policy() != "" }
		usesPolicy = usesPolicy || slices.ContainsFunc(t.revision.ApplicationSets, hasPolicy)
	}
	if policy := argocd.ApplicationsSync(settings[argocd.ControllerPolicyKey]); !slices.Contains(argocd.Policies, policy) {
		delete(settings, argocd.ControllerPolicyKey)
	}
	if len(settings) == 0 {
		return nil
	}
	// Nothing shows that the hub honours applicationsSync, and diff must not rely on that by a guess.
	if usesPolicy && !knowsParams && settings[argocd.ControllerPolicyKey] == "" {
		settings[argocd.ControllerPolicyKey] = string(argocd.Sync)
	}
	return settings
}

var statedRelease = lazy.Regexp(`(?m)^[^#\n]*argoproj/argo-?cd\b[^\s"']*?(?:[:/]|ref=)v([23])\.(\d{1,3})\.(\d{1,3})`)

// releaseIn returns the newest release whose image or manifests some files name, or zero.
func (s *survey) releaseIn(files []string) (newest fleet.Version) {
	mayName := func(file string) bool { return strings.Contains(s.texts[file], "argoproj/argo") }
	for _, file := range lists.Filter(files, mayName) {
		for _, match := range statedRelease().FindAllStringSubmatch(s.texts[file], -1) {
			var v fleet.Version
			_, _ = fmt.Sscan(strings.Join(match[1:], " "), &v.Major, &v.Minor, &v.Patch) // all are digits
			if slices.Compare([]int{v.Major, v.Minor, v.Patch}, []int{newest.Major, newest.Minor, newest.Patch}) > 0 {
				newest = v
			}
		}
	}
	return newest
}

// versionOf is "" if nothing shows the release, and the default one has all that the hub's trees use.
func (s *survey) versionOf(h *Hub) string {
	release := s.releaseIn(h.filesRead())
	for _, t := range h.trees {
		needsNewer := slices.ContainsFunc(t.revision.Findings, finding.NeedsNewerArgoCD.Is)
		if needsNewer || slices.ContainsFunc(t.revision.ApplicationSets, callsTpl) {
			return argocd.NewestKnown
		}
		release = cmp.Or(t.revision.Settings.InTree.Release, release)
	}
	if release == (fleet.Version{}) {
		return ""
	}
	return fmt.Sprintf("%d.%d.%d", release.Major, release.Minor, release.Patch)
}

var tplCall = lazy.Regexp(`\{\{[^}"` + "`" + `]*[\s({|]tpl\s|\{\{tpl\s`)

func callsTpl(appSet *hub.ApplicationSet) (calls bool) {
	object.EachString(appSet.Object["spec"], func(text string) { calls = calls || tplCall().MatchString(text) })
	return calls && appSet.Failed
}
