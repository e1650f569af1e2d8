package wrapper

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/lazy"
)

// HelmSettings returns the settings that give what the plugin's `helm template` does, or false for an argument that
// has none. Environment gives a variable, or false for one that only the sidecar knows.
func (w Wrapper) HelmSettings(environment func(name string) (string, bool)) (settings argocd.Helm, isKnown bool) {
	isKnown = true
	var lookup func(string) string
	lookup = func(written string) string {
		name, otherwise, _ := strings.Cut(written, ":-")
		value, isKnownVariable := environment(name)
		isKnown = isKnown && isKnownVariable && isVariableName().MatchString(name)
		if value == "" {
			return os.Expand(otherwise, lookup)
		}
		return value
	}
	settings = argocd.Helm{SkipCRDs: true, Namespace: "default"}
	if w.IsDeclared {
		settings.Namespace = lookup("ARGOCD_APP_NAMESPACE")
	}
	// The cluster's facts reach Helm by themselves.
	written := clusterFlags().ReplaceAllString(w.Arguments, "")
	words := strings.Fields(os.Expand(written, lookup))
	for ; len(words) > 0; words = words[1:] {
		flag, value, hasValue := strings.Cut(words[0], "=")
		if !hasValue && slices.Contains(helmFlagsWithValue, flag) && len(words) > 1 {
			words = words[1:]
			value = words[0]
		}
		variable, isInline := strings.CutPrefix(value, inlineValues)
		isValues := flag == "-f" || flag == "--values"
		switch {
		case isValues && isInline:
			settings.Values = lookup(variable)
		case isValues && settings.Values == "": // inline values always come after the files
			settings.ValueFiles = append(settings.ValueFiles, strings.Split(value, ",")...)
		case (flag == "--set" || flag == "--set-string") && !strings.Contains(value, ","):
			name, text, _ := strings.Cut(value, "=")
			parameter := argocd.HelmParameter{Name: name, Value: text, ForceString: flag == "--set-string"}
			settings.Parameters = append(settings.Parameters, parameter)
		case flag == "-n" || flag == "--namespace":
			settings.Namespace = value
		case flag == "--name-template":
			settings.ReleaseName = value
		case flag == "--include-crds":
			settings.SkipCRDs = false
		case flag == "--skip-tests":
			settings.SkipTests = true
		case flag == "--dependency-update":
		case !strings.HasPrefix(flag, "-") && settings.ReleaseName == "":
			settings.ReleaseName = flag
		default:
			return settings, false
		}
	}
	settings.ReleaseName = cmp.Or(settings.ReleaseName, "release-name")
	return settings, isKnown
}

var (
	isVariableName     = lazy.Regexp(`^\w+$`)
	helmFlagsWithValue = []string{"-f", "--values", "--set", "--set-string", "-n", "--namespace", "--name-template"}
	clusterFlags       = lazy.Regexp(`--kube-version[ =]\$\{?KUBE_VERSION\}?|--api-versions[ =]\$\{?KUBE_API_VERSIONS\}?`)
)
