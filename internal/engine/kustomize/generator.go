package kustomize

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/engine/sops"
)

// generator gathers an entry of generators. Roster runs no program, so it replaces KSOPS with builtin generators that
// give the same objects, and leaves any other out.
func (g *gatherer) generator(k *kustomization, entry *string) {
	reference := *entry
	files, unknown := g.attempt(func() { g.plugins(entry, purpose{pluginsOf: k, generates: true}) })
	if unknown == nil {
		return
	}
	configs := g.configsAt(k, reference)
	isBuiltIn := func(config *kyaml.RNode) bool { return config.GetApiVersion() == konfig.BuiltinPluginApiVersion }
	if len(configs) == 0 || slices.ContainsFunc(configs, isBuiltIn) {
		g.noteUnknown(unknown)
		return
	}
	k.changed, *entry = true, ""
	output, isKnown := g.asKSOPS(k, configs)
	if !isKnown {
		g.gap.runsProgram = true
		g.leaveOut(k, reference, nil, files, unknown)
		return
	}
	*entry = strings.Join(output.generators, "\n---\n")
	if output.editsExisting {
		k.transformedBy = append(k.transformedBy, files...)
	}
	if len(output.resources) > 0 {
		name := fmt.Sprintf(".decrypted-%d.yaml", len(k.fields.Resources))
		g.add(k, k.mounted(path.Join(k.dir, name)), []byte(strings.Join(output.resources, "\n---\n")))
		k.fields.Resources = append(k.fields.Resources, name)
	}
}

// configsAt returns the plugin configs that are inline, or in one local file.
func (g *gatherer) configsAt(k *kustomization, reference string) []*kyaml.RNode {
	text := []byte(reference)
	if !g.isInline(k, reference) {
		text = g.gathered(k, reference)
	}
	configs, _ := g.decodeObjects(k, k.describe(reference), text) // without them, the source stays unknown
	return configs
}

// gathered returns a local file that is in the request, or nil.
func (g *gatherer) gathered(k *kustomization, reference string) []byte {
	resolved, _, err := g.resolve(k, reference)
	if err != nil {
		return nil
	}
	return g.request.Files[k.mounted(resolved)]
}

// ksopsConfig is the config of the KSOPS generator.
type ksopsConfig struct {
	Files      []string `json:"files"`
	SecretFrom []struct {
		Metadata    types.ObjectMeta `json:"metadata"`
		Type        string           `json:"type"`
		Files       []string         `json:"files"`
		BinaryFiles []string         `json:"binaryFiles"`
		Envs        []string         `json:"envs"`
	} `json:"secretFrom"`
}

// decrypted is what KSOPS would give, with its values still encrypted.
type decrypted struct {
	generators    []string // builtin configs, for Secrets and ConfigMaps
	resources     []string // any other kind
	editsExisting bool
}

// asKSOPS is false for another program's config, for a file that cannot be read, and where even a name is encrypted.
func (g *gatherer) asKSOPS(k *kustomization, configs []*kyaml.RNode) (output decrypted, isKnown bool) {
	for _, node := range configs {
		var config ksopsConfig
		encoded, _ := node.MarshalJSON() // decoding then fails too
		if !strings.EqualFold(node.GetKind(), "ksops") || json.Unmarshal(encoded, &config) != nil {
			return output, false
		}
		var objects []object.Object
		for _, file := range config.Files {
			documents, parses := sops.Documents(file, g.gathered(k, file))
			if !parses || len(documents) == 0 {
				return output, false
			}
			objects = append(objects, documents...)
		}
		for _, from := range config.SecretFrom {
			values, isComplete := g.secretValues(k, slices.Concat(from.Files, from.BinaryFiles), from.Envs)
			if !isComplete {
				return output, false
			}
			objects = append(objects, object.Object{
				"apiVersion": "v1", "kind": "Secret", "metadata": object.From(&from.Metadata), "type": from.Type,
				"stringData": object.FromTexts(values),
			})
		}
		for _, obj := range objects {
			if !output.add(obj) {
				return output, false
			}
		}
	}
	return output, true
}

// secretValues returns the keys of a Secret that is made from whole files and from dotenv files.
func (g *gatherer) secretValues(k *kustomization, files, envs []string) (values map[string]string, isComplete bool) {
	values = map[string]string{}
	for _, entry := range files {
		key, file, hasKey := strings.Cut(entry, "=")
		if !hasKey {
			key, file = path.Base(entry), entry
		}
		data := g.gathered(k, file)
		if data == nil {
			return nil, false
		}
		values[key] = sops.StandIn(data)
	}
	for _, file := range envs {
		data := g.gathered(k, file)
		if data == nil {
			return nil, false
		}
		for line := range strings.Lines(string(data)) {
			key, value, isSet := strings.Cut(strings.TrimSpace(line), "=")
			if isSet && !strings.HasPrefix(key, "#") && !strings.HasPrefix(key, "sops_") {
				values[key] = value
			}
		}
	}
	return values, true
}

// The annotations by which a generator's output tells Kustomize what to do with it.
const (
	needsHashAnnotation = "kustomize.config.k8s.io/needs-hash"
	behaviorAnnotation  = "kustomize.config.k8s.io/behavior"
)

// add reports whether the object's identity is in the clear.
func (d *decrypted) add(obj object.Object) bool {
	top, metadata := object.Texts(obj), object.Texts(obj, "metadata")
	annotations := object.Texts(obj, "metadata", "annotations")
	identity := []string{
		top["apiVersion"], top["kind"], metadata["name"], metadata["namespace"],
		annotations[needsHashAnnotation], annotations[behaviorAnnotation],
	}
	if slices.ContainsFunc(identity, sops.IsEncrypted) || metadata["name"] == "" {
		return false
	}
	if top["apiVersion"] != "v1" || top["kind"] != "Secret" && top["kind"] != "ConfigMap" {
		d.resources = append(d.resources, string(object.Encode(obj)))
		return true
	}

	needsHash, _ := strconv.ParseBool(annotations[needsHashAnnotation])
	args := types.SecretArgs{Type: top["type"]}
	args.Name, args.Namespace, args.Behavior = metadata["name"], metadata["namespace"], annotations[behaviorAnnotation]
	delete(annotations, needsHashAnnotation)
	delete(annotations, behaviorAnnotation)
	args.Options = &types.GeneratorOptions{
		Labels: object.Texts(obj, "metadata", "labels"), Annotations: annotations,
		DisableNameSuffixHash: !needsHash, Immutable: object.Get[bool](obj, "immutable"),
	}
	values := lists.MapValues(object.Texts(obj, "data"), func(value string) string {
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && top["kind"] == "Secret" {
			return string(decoded)
		}
		return value
	})
	maps.Copy(values, object.Texts(obj, "stringData"))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		args.LiteralSources = append(args.LiteralSources, key+`="`+values[key]+`"`) // Kustomize drops one pair of quotes
	}
	header := object.Object{
		"apiVersion": konfig.BuiltinPluginApiVersion, "kind": top["kind"] + "Generator",
		"metadata": object.From(&types.ObjectMeta{Name: args.Name, Namespace: args.Namespace}),
	}
	d.generators = append(d.generators, string(object.Encode(object.Patch(object.Decode(object.Encode(args)), header))))
	d.editsExisting = d.editsExisting || editsExisting(args.GeneratorArgs)
	return true
}
