package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"

	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// This file reads from the text of a chart which values its templates name, whether or not a render gets to them.

// reading is how much of a value a template can read.
type reading int

const (
	namedKeys reading = iota // only the keys that the same expression names
	anyKey                   // the value is passed on, as to with, range or include
	everyKey                 // it is printed as a whole, or a key is computed
)

// mention is a value that a path from .Values names.
type mention struct {
	reading reading
	below   map[string]*mention
}

func (m *mention) at(keys ...string) *mention {
	for _, key := range keys {
		if m.below == nil {
			m.below = map[string]*mention{}
		}
		m.below[key] = cmp.Or(m.below[key], &mention{})
		m = m.below[key]
	}
	return m
}

// mentions is all that a chart and its subcharts name.
type mentions struct {
	root mention
	// relative has the keys that follow a dot or a variable, and those in quotes. Their place among the values is unknown.
	relative map[string]reading
}

var (
	fieldChain   = lazy.Regexp(`((?:\.[A-Za-z_]\w*)+)(\s+[.$(])?`)
	quotedPath   = lazy.Regexp(`"([\w./-]+)"`)
	printsWhole  = lazy.Regexp(`\b(?:to|mustTo)(?:Yaml|YamlPretty|Json|PrettyJson|RawJson|Toml)\b|\btplvalues\.`)
	picksByKey   = lazy.Regexp(`\b(?:index|get|hasKey)\s`)
	builtInRoots = []string{"Release", "Chart", "Capabilities", "Files", "Template"}
)

func (s *Source) findMentions() *mentions {
	m := &mentions{relative: map[string]reading{}}
	m.addChart(s.chart.files, []*mention{&m.root})
	for _, key := range s.passedOn {
		m.root.at(key).reading = everyKey
	}
	return m
}

// addChart takes the places at which the chart's .Values is.
func (m *mentions) addChart(files []*loader.BufferedFile, roots []*mention) {
	for _, file := range files {
		// The others may be passed to tpl.
		if !strings.HasPrefix(file.Name, "charts/") && !strings.HasPrefix(file.Name, "crds/") && path.Ext(file.Name) != ".md" {
			m.addActions(file.Data, roots)
		}
	}
	dependencies := metadataIn(files).Dependencies
	for _, d := range dependencies {
		switches := append(strings.Split(d.Condition, ","), lists.Map(d.Tags, func(tag string) string { return "tags." + tag })...)
		for _, written := range switches {
			m.addPath(strings.Split(strings.TrimSpace(written), "."), namedKeys, roots)
		}
		if len(d.ImportValues) > 0 {
			m.addPath([]string{cmp.Or(d.Alias, d.Name)}, everyKey, roots)
		}
	}
	for _, subchart := range subchartsIn(files) {
		m.addChart(subchart, rootsOfSubchart(metadataIn(subchart), dependencies, roots))
	}
}

func rootsOfSubchart(subchart *chart.Metadata, dependencies []*chart.Dependency, parents []*mention) (roots []*mention) {
	listed := lists.Filter(dependencies, func(d *chart.Dependency) bool { return d.Name == subchart.Name })
	keys := lists.Map(listed, func(d *chart.Dependency) string { return cmp.Or(d.Alias, d.Name) })
	if len(keys) == 0 {
		keys = []string{subchart.Name}
	}
	for _, parent := range parents {
		roots = append(roots, lists.Map(keys, func(key string) *mention { return parent.at(key) })...)
	}
	if subchart.Type == "library" { // its templates get the values of the chart that includes them
		return append(roots, parents...)
	}
	return roots
}

func (m *mentions) addActions(text []byte, roots []*mention) {
	for _, found := range action().FindAll(text, -1) {
		inner := string(found)
		if strings.HasPrefix(strings.TrimLeft(inner, "{- "), "/*") {
			continue
		}
		isPrinted, isPicked := printsWhole().MatchString(inner), picksByKey().MatchString(inner)
		for _, chain := range fieldChain().FindAllStringSubmatchIndex(inner, -1) {
			keys, how := strings.Split(inner[chain[2]+1:chain[3]], "."), anyKey
			isBeforeComputedKey := isPicked && chain[4] >= 0
			isAllValues := keys[len(keys)-1] == "Values" // as in toYaml (index .Values "a-b")
			if isBeforeComputedKey || isPrinted && !isAllValues {
				how = everyKey
			}
			m.addChain(keys, how, roots)
		}
		for _, quoted := range quotedPath().FindAllStringSubmatch(inner, -1) {
			m.addRelative([]string{quoted[1]}, anyKey)
			m.addRelative(strings.Split(quoted[1], "."), anyKey)
		}
	}
}

func (m *mentions) addChain(keys []string, how reading, roots []*mention) {
	if i := slices.Index(keys, "Values"); i >= 0 {
		m.addPath(keys[i+1:], how, roots)
	} else if !slices.Contains(builtInRoots, keys[0]) {
		m.addRelative(keys, how)
	}
}

func (m *mentions) addPath(keys []string, how reading, roots []*mention) {
	if len(keys) > 0 && keys[0] == "global" {
		roots = append(slices.Clip(roots), &m.root)
	}
	for _, root := range roots {
		value := root.at(keys...)
		value.reading = max(value.reading, how)
	}
}

func (m *mentions) addRelative(keys []string, how reading) {
	for _, key := range keys {
		m.relative[key] = max(m.relative[key], namedKeys)
	}
	last := keys[len(keys)-1]
	m.relative[last] = max(m.relative[last], how)
}

// metadataIn returns empty metadata for a broken chart, which the render reports.
func metadataIn(files []*loader.BufferedFile) *chart.Metadata {
	metadata, _ := (&Chart{files: files}).metadata()
	return cmp.Or(metadata, &chart.Metadata{})
}

// subchartsIn returns the files of each chart in charts/.
func subchartsIn(files []*loader.BufferedFile) (subcharts [][]*loader.BufferedFile) {
	byFolder := map[string][]*loader.BufferedFile{}
	for _, file := range files {
		inCharts, isInCharts := strings.CutPrefix(file.Name, "charts/")
		folder, name, isInFolder := strings.Cut(inCharts, "/")
		switch {
		case isInCharts && isInFolder:
			byFolder[folder] = append(byFolder[folder], &loader.BufferedFile{Name: name, Data: file.Data})
		case isInCharts && path.Ext(file.Name) == ".tgz":
			byFolder[folder], _ = unpack(file.Data) // the render reports a broken archive
		}
	}
	return lists.SortedValues(byFolder)
}

// cursor is a place among a chart's values.
type cursor struct {
	*mentions
	absolute   *mention // nil if no path from .Values names it
	reading    reading
	isPassedOn bool // a value above it is, so a relative key may name it
	isNamed    bool
}

func (m *mentions) top() cursor {
	return cursor{mentions: m, absolute: &m.root, reading: m.root.reading}
}

func (c cursor) enter(key string) cursor {
	next := cursor{mentions: c.mentions, isPassedOn: c.isPassedOn || c.reading >= anyKey}
	if c.absolute != nil && c.absolute.below[key] != nil {
		next.absolute = c.absolute.below[key]
		next.reading, next.isNamed = next.absolute.reading, true
	}
	if how, isNamed := c.relative[key]; isNamed && next.isPassedOn {
		next.reading, next.isNamed = max(next.reading, how), true
	}
	if !next.isNamed || c.reading == everyKey { // such as one entry of a map that a template ranges over
		next.reading, next.isNamed = c.reading, c.reading == everyKey
	}
	return next
}

// namedInValues returns the keys that the templates within some values name, since a chart may pass those to tpl.
func namedInValues(overrides Overrides) map[string]bool {
	names := map[string]bool{}
	for _, override := range overrides {
		for _, found := range action().FindAll(override.Data, -1) {
			for _, word := range word().FindAll(found, -1) {
				names[string(word)] = true
			}
		}
	}
	return names
}

var word = lazy.Regexp(`[\w-]+`)
