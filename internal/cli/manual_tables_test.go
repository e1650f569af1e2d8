package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/limit"
	"github.com/argocd-roster/roster/internal/testutil"
)

var generatedPart = regexp.MustCompile(`(?s)<!-- generated: (\w+) ?(\S*) -->\n.*?<!-- end -->`)

// `make golden` writes what is between "<!-- generated: NAME -->" and "<!-- end -->".
func TestTheGeneratedPartsOfTheManualAreCurrent(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range pages {
		testutil.Golden(t, page, generatedPart.ReplaceAllStringFunc(readText(t, page), func(part string) string {
			marker, _, _ := strings.Cut(part, "\n")
			match := generatedPart.FindStringSubmatch(part)
			return marker + "\n\n" + generatePart(t, match[1], match[2]) + "\n<!-- end -->"
		}))
	}
}

func generatePart(t *testing.T, name, argument string) string {
	switch name {
	case "commands":
		return commandReference()
	case "rules":
		return ruleReference()
	case "limits":
		return limitTable()
	case "keys":
		return keyTable("Key", schemaKeys(t, argument))
	case "inputs":
		return keyTable("Input", valueAt(readYAML(t, "../../action.yml"), "inputs"))
	}
	t.Fatalf("nothing generates %q", name)
	return ""
}

// commandReference lists a flag once if many commands have it with the same meaning.
func commandReference() string {
	const manyCommands = 4
	root := rootCommand(&app{})
	users := map[string]int{}
	for _, cmd := range root.Commands() {
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { users[flag.Name+flag.Usage]++ })
	}
	shared := pflag.NewFlagSet("", pflag.ContinueOnError)
	var sections strings.Builder
	for _, cmd := range root.Commands() {
		own, usage := pflag.NewFlagSet("", pflag.ContinueOnError), "roster "+cmd.Use
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			switch {
			case flag.Name == "format": // the same as --output
			case flag.Name == "output" || users[flag.Name+flag.Usage] < manyCommands:
				own.AddFlag(flag)
			default:
				usage += " [--" + flag.Name + "]"
				if shared.Lookup(flag.Name) == nil {
					shared.AddFlag(flag)
				}
			}
		})
		about := cmp.Or(cmd.Long, cmd.Short+".")
		fmt.Fprintf(&sections, "\n### roster %s\n\n%s\n\n```text\n%s\n%s```\n", cmd.Name(), about, usage, own.FlagUsages())
	}
	const introduction = "`roster COMMAND --help` has examples, and `roster completion SHELL` prints a completion script.\n" +
		"`--format` is another name for `--output`. Several commands share these flags:"
	return fmt.Sprintf("%s\n\n%s\n\n```text\n%s```\n%s", root.Long, introduction, shared.FlagUsages(), sections.String())
}

func ruleReference() string {
	var sections []string
	for _, group := range finding.Groups {
		section := "### " + group.Title + "\n\n"
		if group.Intro != "" {
			section += group.Intro + "\n\n"
		}
		section += "| Rule | Severity | Reported when |\n|---|---|---|\n"
		for _, rule := range group.Rules {
			section += fmt.Sprintf("| `%s` | %s | %s |\n", rule.Name, rule.Severity, rule.Description)
		}
		sections = append(sections, section)
	}
	return strings.Join(sections, "\n")
}

func limitTable() string {
	size := limit.Size
	table := "| What | Limit |\n|---|---|\n"
	row := func(what, format string, values ...any) {
		for i, value := range values {
			if number, isNumber := value.(int); isNumber {
				values[i] = withCommas(number)
			}
		}
		table += "| " + what + " | " + fmt.Sprintf(format, values...) + " |\n"
	}
	row("One file", "%v, %v entries, %v levels of nesting, and %v added by aliases",
		size(limit.FileBytes), limit.FileEntries, limit.Nesting, size(limit.AliasBytes))
	row("All files of a roster, or of a Kustomize source", "%v in %v files", size(limit.InputBytes), limit.Files)
	row("One render", "%v seconds of CPU time and %v MiB of memory, with up to %v renders at a time",
		limit.RenderCPUSeconds, limit.RenderMemoryMiB, limit.Workers)
	row("A chart", "%v unpacked, %v levels of folders, %v levels of archives, and %v of output",
		size(limit.ChartBytes), limit.ChartNesting, limit.ArchiveNesting, size(limit.ReleaseBytes))
	row("A Kustomize source", "%v levels of bases, and %v remote references", limit.KustomizeNesting, limit.KustomizeRemotes)
	row("An ApplicationSet", "%v Applications, %v for one field, %v in all, and the CPU time of %v renders",
		limit.Applications, size(limit.TemplateBytes), size(limit.ApplicationSetBytes), limit.ApplicationSetRenders)
	row("Applications and ApplicationSets in the sources of Applications", "%v, in %v levels", limit.TreeSize, limit.TreeDepth)
	row("States of one Application between the base and the head", "%v, after which the verdict is `incomplete`", limit.Versions)
	row("One of the `jqPathExpressions`", "%v steps, after which it ignores nothing", limit.JQSteps)
	row("PVCs of one StatefulSet that a report lists", "%v", limit.Claims)
	row("The search for unread Helm values", "%v keys in one change, in %v releases each", limit.ProbedValues, limit.ProbedReleases)
	row("A chart repository's index", "%v, or %v if it has flow style or aliases", size(limit.IndexBytes), size(limit.WholeIndexBytes))
	row("A git repository or an OCI artifact", "%v in %v files, %v of refs, %v OCI tags, and %v levels of submodules",
		size(limit.RepositoryBytes), limit.RepositoryEntries, size(limit.RefsBytes), limit.Tags, limit.SubmoduleNesting)
	row("One request", "%v attempts, %v redirects, %v seconds without data, and %v seconds of waiting for a rate limit",
		limit.DownloadAttempts, limit.Redirects, limit.StallSeconds, limit.RateLimitSeconds)
	row("An unused download in the cache", "%v days", limit.CacheDays)
	return table
}

func withCommas(number int) string {
	if number < 1000 {
		return strconv.Itoa(number)
	}
	return fmt.Sprintf("%s,%03d", withCommas(number/1000), number%1000)
}

// schemaKeys returns the properties of an object in the roster's schema, such as "roster.charts" or "definitions.auth".
// For a list or a map, they are those of one entry.
func schemaKeys(t *testing.T, path string) *yaml.Node {
	node := readYAML(t, "../../schemas/roster.source.yaml")
	for step := range strings.SplitSeq(path, ".") {
		node = cmp.Or(valueAt(node, step), valueAt(node, "properties", step))
	}
	keys := cmp.Or(valueAt(node, "properties"), valueAt(node, "items", "properties"), valueAt(node, "additionalProperties", "properties"))
	if keys == nil {
		t.Fatalf("the schema has no object at %s", path)
	}
	return keys
}

// keyTable lists a map whose values have a description, and may have an enum and a default.
func keyTable(title string, keys *yaml.Node) string {
	table := "| " + title + " | Meaning |\n|---|---|\n"
	for _, key := range entries(keys) {
		meaning := valueAt(key.value, "description").Value
		if enum := valueAt(key.value, "enum"); enum != nil && len(enum.Content) > 1 {
			meaning += " One of " + asCode(enum) + "."
		}
		if nested := cmp.Or(valueAt(key.value, "properties"), valueAt(key.value, "items", "properties")); nested != nil {
			meaning += nestedKeys(nested)
		}
		if value := valueAt(key.value, "default"); value != nil && asCode(value) != "``" {
			meaning += " Defaults to " + asCode(value) + "."
		}
		table += fmt.Sprintf("| `%s` | %s |\n", key.name, strings.ReplaceAll(meaning, "*", `\*`))
	}
	return table
}

// nestedKeys names the keys of a small object. A large one has a table of its own.
func nestedKeys(keys *yaml.Node) string {
	const most = 6
	var names []string
	for _, key := range entries(keys) {
		names = append(names, key.name)
	}
	if len(names) > most {
		return ""
	}
	return " Keys: `" + strings.Join(names, "`, `") + "`."
}

func asCode(node *yaml.Node) string {
	if node.Kind == yaml.ScalarNode {
		return "`" + node.Value + "`"
	}
	var items []string
	for _, item := range node.Content {
		items = append(items, asCode(item))
	}
	return strings.Join(items, ", ")
}

type yamlEntry struct {
	name  string
	value *yaml.Node
}

// entries returns those of a map in the order written, with aliases resolved. Merged ones come last.
func entries(node *yaml.Node) []yamlEntry {
	var own, merged []yamlEntry
	for pair := range slices.Chunk(node.Content, 2) {
		name, value := pair[0].Value, cmp.Or(pair[1].Alias, pair[1])
		if name == "<<" {
			merged = entries(value)
		} else {
			own = append(own, yamlEntry{name, value})
		}
	}
	return slices.Concat(own, merged)
}

// valueAt returns nil if the path does not exist.
func valueAt(node *yaml.Node, path ...string) *yaml.Node {
	if node == nil || len(path) == 0 {
		return node
	}
	for _, entry := range entries(node) {
		if entry.name == path[0] {
			return valueAt(entry.value, path[1:]...)
		}
	}
	return nil
}

func readYAML(t *testing.T, file string) *yaml.Node {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(readText(t, file)), &document); err != nil {
		t.Fatal(err)
	}
	return document.Content[0]
}
