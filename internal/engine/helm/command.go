package helm

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"helm.sh/helm/v3/pkg/releaseutil"

	"github.com/argocd-roster/roster/internal/core/object"
)

// Command returns what the program helm prints for `version` and `template`, as Kustomize calls them. It reads the
// chart and the values from disk. Of the options, the engine and the seed count, and the flags set the rest.
func Command(options Options, args []string) (string, error) {
	flags := pflag.NewFlagSet("helm", pflag.ContinueOnError)
	flags.StringVar(&options.Namespace, "namespace", "default", "")
	flags.StringVar(&options.KubeVersion, "kube-version", defaultKubeVersion, "")
	flags.StringSliceVar(&options.APIVersions, "api-versions", nil, "")
	flags.BoolVar(&options.SkipTests, "skip-tests", false, "")
	flags.BoolVar(&options.SkipHooks, "no-hooks", false, "")
	withCRDs := flags.Bool("include-crds", false, "")
	name := flags.String("name-template", "", "")
	valuesFiles := flags.StringArrayP("values", "f", nil, "")
	for _, withoutEffect := range []string{"short", "generate-name", "debug", "devel"} {
		flags.Bool(withoutEffect, false, "")
	}
	if err := flags.Parse(args); err != nil {
		return "", err
	}
	words := flags.Args()
	switch {
	case flags.Arg(0) == "version":
		return string(options.Helm), nil
	case flags.Arg(0) != "template" || len(words) < 2:
		return "", fmt.Errorf("only `helm template` is run here, and not %q", words)
	case len(words) > 2 && *name != "":
		return "", fmt.Errorf("the release %s cannot have a nameTemplate too", words[1])
	case len(words) > 2:
		*name = words[1]
	}
	options.Name, options.SkipCRDs = cmp.Or(*name, "release-name"), !*withCRDs
	return templateOnDisk(words[len(words)-1], *valuesFiles, options)
}

func templateOnDisk(folder string, valuesFiles []string, options Options) (string, error) {
	var overrides Overrides
	for _, name := range valuesFiles {
		data, err := os.ReadFile(name)
		if err != nil {
			return "", err
		}
		overrides = append(overrides, Override{Flag: ValuesFile, Data: data})
	}
	values, badValues := overrides.merge(options.Helm, nil)
	if badValues != nil {
		return "", badValues
	}
	chart, err := loadFromDisk(folder, options.Helm)
	if err != nil {
		return "", err
	}
	manifests, err := chart.manifests(options, values)
	if err != nil {
		return "", asFailure(err, append(chart.defaults, values)...)
	}
	var text strings.Builder
	for _, manifest := range manifests {
		fmt.Fprintf(&text, "---\n%s\n", manifest.Content)
	}
	return text.String(), nil
}

// loadFromDisk does not build dependencies, since Kustomize does not.
func loadFromDisk(folder string, version Version) (*cachedChart, error) {
	chart, err := readSourceFolder(os.DirFS(folder), ".")
	if err != nil {
		return nil, err
	}
	metadata, err := chart.metadata()
	if err != nil {
		return nil, err
	}
	vendored := chart.vendored()
	for _, wanted := range metadata.Dependencies {
		if vendored[wanted.Name] == "" {
			return nil, fmt.Errorf("the dependency %s of the chart %s is not in charts/", wanted.Name, metadata.Name)
		}
	}
	if err := chart.checkFileSizes(version); err != nil {
		return nil, err
	}
	return new(chartCache).load(cacheKey{helm: version}, chart.files, Shared{})
}

// manifests keeps the text that the templates give, because Kustomize reads YAML by other rules than Argo CD does.
func (c *cachedChart) manifests(options Options, values object.Object) ([]releaseutil.Manifest, error) {
	rendered, err := c.run(options, values)
	if err != nil {
		return nil, err
	}
	sorted, err := c.sort(rendered.files, options)
	return append(rendered.crds, sorted...), err
}
