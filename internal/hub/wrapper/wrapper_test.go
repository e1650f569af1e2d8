package wrapper_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/hub/wrapper"
)

func find(texts ...string) *wrapper.Set {
	files, names := fstest.MapFS{}, []string{}
	for i, text := range texts {
		name := fmt.Sprint(i, ".yaml")
		files[name], names = &fstest.MapFile{Data: []byte(text)}, append(names, name)
	}
	return wrapper.Find(files, names)
}

func plugin(name, script, more string) string {
	return fmt.Sprintf("{kind: ConfigManagementPlugin, metadata: {name: %s}, spec: {generate: {command: [sh, -c], args: [%q]}%s}}", name, script, more)
}

func TestOnlyAPlainCommandIsAWrapper(t *testing.T) {
	for script, want := range map[string]wrapper.Wrapper{
		"kustomize build --enable-helm":                                          {Tool: wrapper.Kustomize, Arguments: "--enable-helm"},
		"set -eo pipefail\nkustomize build . |\n argocd-vault-plugin generate -": {Tool: wrapper.Kustomize},
		"helm dependency build && helm template $ARGOCD_APP_NAME .":              {Tool: wrapper.Helm, Arguments: "$ARGOCD_APP_NAME"},
		"argocd-vault-plugin generate ./":                                        {Tool: wrapper.Directory},

		"kustomize build | envsubst":                      {},
		"kustomize build | sed s/a/b/":                    {},
		"kustomize build $ARGOCD_ENV_OVERLAY":             {},
		"kustomize edit set namespace a; kustomize build": {},
		"helm template . > all.yaml && kustomize build":   {},
		"helm template $(cat name) .":                     {},
		"kustomize build overlays/prod":                   {},
		"helmfile template":                               {},
	} {
		if got := find(plugin("p", script, "")).Named("p"); got.Tool != want.Tool || got.Arguments != want.Arguments {
			t.Errorf("%q: got %+v, want %+v", script, got, want)
		}
	}
	if got := find(plugin("p", "kustomize build", ", init: {command: [./prepare.sh]}")).Named("p"); got.Tool != "" {
		t.Errorf("a plugin with a script for init is taken for %+v", got)
	}
}

func TestWhereAPluginIsDefined(t *testing.T) {
	const command = "generate: {command: [kustomize, build]}"
	for name, text := range map[string]string{
		"in-configmap": "kind: ConfigMap\ndata:\n  plugin.yaml: |\n    kind: ConfigManagementPlugin\n    metadata: {name: in-configmap}\n    spec: {" + command + "}\n",
		"in-values":    "argo-cd: {configs: {cmp: {plugins: {in-values: {" + command + "}}}}}",
		"in-argocd-cm": "kind: ConfigMap\ndata:\n  configManagementPlugins: |\n    - {name: in-argocd-cm, " + command + "}\n",
		"versioned-v1": plugin("versioned", "kustomize build", ", version: v1"),
	} {
		if got := find(text).Named(name); got.Tool != wrapper.Kustomize {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestDefinitionsThatDisagreeAreUnknown(t *testing.T) {
	if got := find(plugin("p", "kustomize build", ""), plugin("p", "helm template .", "")).Named("p"); got.Tool != "" {
		t.Errorf("got %+v", got)
	}
	const discovers = ", discover: {fileName: x}"
	wrappers := []string{plugin("k", "kustomize build", discovers), plugin("h", "helm template .", discovers)}
	if got := find(wrappers...).Discovered(wrapper.Helm); got.Tool != wrapper.Helm {
		t.Errorf("got %+v", got)
	}
	if find(wrappers...).Discovered(wrapper.Helm) != find(wrappers[1], wrappers[0]).Discovered(wrapper.Helm) {
		t.Error("the order of the definitions matters")
	}
	if got := find(append(wrappers, plugin("other", "tk show", discovers))...).Discovered(wrapper.Helm); got.Tool != "" {
		t.Errorf("beside a plugin that may claim anything, got %+v", got)
	}
}

func TestTheArgumentsOfHelm(t *testing.T) {
	environment := map[string]string{"NAME": "web", "ARGS": "-f prod.yaml --set a=1", "VALUES": "b: 2", "EMPTY": ""}
	lookup := func(name string) (string, bool) {
		value, isKnown := environment[name]
		return value, isKnown
	}
	for script, want := range map[string]string{
		"helm template .": `{"namespace":"default","releaseName":"release-name","skipCrds":true}`,
		"helm template $NAME -n shop --include-crds .": `{"namespace":"shop","releaseName":"web"}`,
		`helm template a --include-crds $ARGS -f <(echo "$VALUES") .`: `{"namespace":"default","parameters":[{"name":"a","value":"1"}],` +
			`"releaseName":"a","valueFiles":["prod.yaml"],"values":"b: 2"}`,
		"helm template a . --post-renderer ./patch.sh":   "",
		"helm template ${EMPTY:-$NAME} --include-crds .": `{"namespace":"default","releaseName":"web"}`,
		"helm template a . --set env=$OF_THE_SIDECAR":    "",
		"helm template ${NAME%-a} .":                     "",
		"helm template a other/chart":                    "",
	} {
		settings, isKnown := find(plugin("p", script, "")).Named("p").HelmSettings(lookup)
		if got := string(object.Encode(object.From(&settings))); isKnown != (want != "") || isKnown && got != want {
			t.Errorf("%q: got %s (known: %t), want %s", script, got, isKnown, want)
		}
	}
}
