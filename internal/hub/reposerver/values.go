package reposerver

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"slices"
	"strconv"

	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/argocd"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine"
	"github.com/argocd-roster/roster/internal/engine/helm"
	"github.com/argocd-roster/roster/internal/engine/sops"
)

// values is what a source lays over its chart's values, and where each layer comes from.
type values struct {
	overrides helm.Overrides
	origins   []origin
}

// ValuesLayer is one values file, block of inline values or parameter.
type ValuesLayer struct {
	Name        string // a file's path or URL, or else a phrase such as "the parameter image.tag"
	IsLocalFile bool   // it is a values file of the current revision
	IsMissing   bool
}

type origin struct {
	what  string   // for a message
	field []string // of the source
	file  string   // of the current revision, or ""

	isInline, isEncrypted bool
}

// valuesPreparation gathers the values of one source.
type valuesPreparation struct {
	*sourcePreparation
	values
}

func (p *sourcePreparation) gatherValues(ctx context.Context, settings argocd.Helm) *values {
	v := &valuesPreparation{sourcePreparation: p}
	v.addValueFiles(ctx, settings)
	v.addInline(settings)
	v.addParameters(settings.Parameters, helm.Set)
	v.addParameters(settings.Parameters, helm.SetString)
	v.addFileParameters(ctx, settings.FileParameters)
	return &values{overrides: v.overrides, origins: v.origins}
}

func (v *valuesPreparation) add(override helm.Override, digest Key, from origin) {
	v.overrides = append(v.overrides, override)
	v.origins = append(v.origins, from)
	isLocalFile := override.Flag == helm.ValuesFile && from.file != ""
	v.job.Values = append(v.job.Values, ValuesLayer{Name: from.what, IsLocalFile: isLocalFile})
	v.key.text(strconv.Itoa(int(override.Flag)), override.Name, from.what, from.file)
	v.key.text(from.field...)
	v.key.digest(digest)
}

func (v *valuesPreparation) addValueFiles(ctx context.Context, settings argocd.Helm) {
	isPattern := func(at place) bool { return at.isPattern() && argocd.ValueFilePatterns.In(v.server.config.Version) }
	// A file that is named keeps its own place, even if an earlier pattern matches it.
	places := make([]place, len(settings.ValueFiles))
	named := map[place]bool{}
	for i, written := range settings.ValueFiles {
		places[i] = v.locate(ctx, written, "helm", "valueFiles", strconv.Itoa(i))
		if !isPattern(places[i]) {
			places[i] = v.resolve(places[i])
			named[places[i]] = true
		}
	}
	added := map[place]bool{}
	for i, at := range places {
		field := []string{"helm", "valueFiles", strconv.Itoa(i)}
		files := []place{at}
		if isPattern(at) {
			matches, err := v.glob(at)
			if err == nil && len(matches) == 0 && !settings.IgnoreMissingValueFiles {
				err = failuref("the pattern %s matches no values file", settings.ValueFiles[i])
			}
			v.report(blame(err, field...))
			files = slices.DeleteFunc(matches, func(match place) bool { return named[match] })
		}
		for _, file := range files {
			if !added[file] {
				added[file] = true
				v.addFile(ctx, helm.Override{Flag: helm.ValuesFile}, file, field, settings.IgnoreMissingValueFiles)
			}
		}
	}
	if v.folder == "" {
		v.key.settings(settings.IgnoreMissingValueFiles) // it counts for the files that Roster does not have
	}
}

func (v *valuesPreparation) addFile(ctx context.Context, override helm.Override, at place, field []string, optional bool) {
	from := origin{what: at.name, field: field, isEncrypted: at.isEncrypted}
	var content file
	switch {
	case at.isURL:
		from.what = mask.URL(at.name)
		v.inputs.remotes = append(v.inputs.remotes, from.what)
		downloaded, err := v.server.download(ctx, at.name)
		if err != nil {
			v.key.text(override.Name, at.name)
			v.report(blame(err, field...))
			return
		}
		content = downloaded
	case at.repository == nil: // the cause has been reported
		v.key.text(override.Name, at.name, strconv.FormatBool(optional))
		return
	default:
		read := at.repository.file(at.name)
		v.inputs.add(read.inputs)
		if errors.Is(read.err, fs.ErrNotExist) {
			v.job.Values = append(v.job.Values, ValuesLayer{Name: at.name, IsMissing: true})
			if optional || at.isOptional {
				return
			}
		}
		if read.err != nil {
			v.report(blame(readFailure("values file", at.name, read.err), field...))
			return
		}
		content = read.value
		if at.repository.current {
			from.file = content.name
		}
	}
	override.Data = content.data
	if at.isEncrypted {
		override.Data = v.withoutDecrypting(content, override.Flag)
	}
	v.add(override, content.digest, from)
}

// withoutDecrypting returns what an encrypted file shows without its key.
func (v *valuesPreparation) withoutDecrypting(content file, flag helm.Flag) []byte {
	documents, _ := sops.Documents(content.name, content.data)
	if len(documents) != 1 || flag != helm.ValuesFile || !bytes.Contains(content.data, []byte("ENC[")) {
		return content.data
	}
	values := sops.ReadValues(documents[0])
	cause := &engine.Unsupported{What: "what the encrypted settings in " + content.name + " do", Hint: "encrypt only the credentials"}
	input := keyOf(values.Settings)
	switch {
	case values.HasSwitch:
		v.reportGap(&engine.Gap{Cause: cause})
	case len(values.Settings) > 0:
		v.reportGap(&engine.Gap{Cause: cause, Input: input[:], Values: values.Paths})
	default:
		v.ifItFails = asProblem(v.index, cause, false) // the chart may refuse a value that is still encrypted
	}
	return object.Encode(values.Clear)
}

func (v *valuesPreparation) addInline(settings argocd.Helm) {
	field, text := "values", []byte(settings.Values)
	if settings.HasValuesObject() {
		// Argo CD hands it to Helm as YAML, and ignores it if it cannot be converted.
		field = "valuesObject"
		text, _ = yaml.JSONToYAML(settings.ValuesObject)
	}
	if len(text) > 0 {
		from := origin{what: "helm." + field, field: []string{"helm", field}, isInline: true}
		v.add(helm.Override{Flag: helm.ValuesFile, Data: text}, sha256.Sum256(text), from)
	}
}

// addParameters adds the parameters for one flag. Of those with one name, only the last counts.
func (v *valuesPreparation) addParameters(parameters []argocd.HelmParameter, flag helm.Flag) {
	last := map[string]int{}
	for i, parameter := range parameters {
		if parameter.ForceString == (flag == helm.SetString) {
			last[parameter.Name] = i
		}
	}
	for i, parameter := range parameters {
		if index, counts := last[parameter.Name]; counts && index == i {
			value := []byte(v.expand(parameter.Value))
			from := origin{what: "the parameter " + parameter.Name, field: []string{"helm", "parameters", strconv.Itoa(i)}, isInline: true}
			v.add(helm.Override{Flag: flag, Name: parameter.Name, Data: value}, sha256.Sum256(value), from)
		}
	}
}

func (v *valuesPreparation) addFileParameters(ctx context.Context, parameters []argocd.HelmFileParameter) {
	for i, parameter := range parameters {
		field := []string{"helm", "fileParameters", strconv.Itoa(i)}
		at := v.locate(ctx, parameter.Path, field...)
		sameName := func(later argocd.HelmFileParameter) bool { return later.Name == parameter.Name }
		if !slices.ContainsFunc(parameters[i+1:], sameName) {
			v.addFile(ctx, helm.Override{Flag: helm.SetFile, Name: parameter.Name}, at, field, false)
		}
	}
}
