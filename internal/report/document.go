package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/hub"
	"github.com/argocd-roster/roster/internal/hub/reconcile"
	"github.com/argocd-roster/roster/internal/kube"
	"github.com/argocd-roster/roster/internal/plan"
)

// View is a plan, with how to show it.
type View struct {
	*plan.Plan
	Suggestions []plan.Suggestion // what would make the check pass
	Full        bool              // fold nothing, and shorten no list
}

// document is all that the text, the Markdown and the page say about a plan, in their order.
type document struct {
	View
	write func(string) string // escapes a user's string for the format
	where clusterNamer

	headline, counts string
	concerns         []row
	advice           []advice
	summary          []row
	notes            []string
	changes          []section
	clusters         []row
	unknown          []string // what the change does not touch
	resources        []row    // the diffs
	manifests        []row
	folded           string
}

// section is the changes of one kind that fail no check.
type section struct {
	title, sign string
	count       int
	rows        []row
}

func newDocument(v View, write func(string) string) *document {
	d := &document{View: v, write: write, where: newClusterNamer(v.Plan, write)}
	d.headline, d.counts = headline(v.Whole(), write), counts(v.Plan, write)
	d.concerns = v.concernRows()
	d.advice = adviser{v, write}.advise()
	d.summary, d.notes = summaryRows(v.Summary), lists.Map(v.Notes, noteSentence)
	d.changes = sections(v.Plan)
	d.clusters = acrossClusters(lists.Map(v.Clusters, func(c *plan.Cluster) entry {
		return titledEntry("", c.Where(), clusterSummary(c))
	}))
	for _, u := range lists.Filter(v.Unknown, func(u hub.Unknown) bool { return !u.Touched }) {
		d.unknown = append(d.unknown, unknownFact(u))
	}
	d.unknown = distinct(d.unknown)
	d.addDiffs()
	return d
}

// isOneLine reports a plan in which nothing changes, and about which there is nothing else to say.
func (v View) isOneLine() bool {
	return v.Verdict() == plan.Unchanged && len(v.Notes)+len(v.Summary) == 0
}

func (v View) oneLine(write func(string) string) string {
	if len(v.Unknown) == 0 {
		return headline(v.Whole(), write)
	}
	return headline(v.Whole(), write) + " Unknown: " + lists.Few(lists.Map(v.Unknown, unknownSubject), 3, write) + "."
}

// most is how many items a list has, unless the view is full.
func (v View) most(items int) int {
	if v.Full {
		return everyName
	}
	return items
}

func sections(p *plan.Plan) (all []section) {
	add := func(title, sign string, count int, entries []entry) {
		if count > 0 {
			all = append(all, section{title, sign, count, byCause(entries)})
		}
	}
	addApplications := func(title, sign string, i impact, belongs func(*plan.Application) bool) {
		chosen := lists.Filter(p.Applications, belongs)
		add(title, sign, len(chosen), lists.FlatMap(chosen, func(a *plan.Application) []entry { return withFields(a, i) }))
	}
	addApplications("Removed, workloads kept", "-", impactRemoved, func(a *plan.Application) bool {
		return a.Fate == reconcile.Kept
	})
	addApplications("Created", "+", impactCreated, func(a *plan.Application) bool { return a.Change == plan.Create })
	addApplications("Changed", "~", impactChanged, func(a *plan.Application) bool { return len(a.Fields) > 0 })
	unprotected := lists.Filter(p.Resources, func(r *plan.Resource) bool { return r.Harms() && !r.Protected })
	entries := lists.Map(unprotected, func(r *plan.Resource) entry { return resourceEntry(r, impactRemoved) })
	add("Resources deleted, not protected", "-", len(entries), entries)
	return all
}

// withFields returns an entry for each changed field of an Application, or else one for the Application.
func withFields(a *plan.Application, i impact) []entry {
	e := applicationEntry(a, i)
	if len(a.Fields) == 0 {
		return []entry{e}
	}
	if a.Harms() { // that is among the concerns
		e.Why = ""
	}
	return lists.Map(a.Fields, func(f plan.Field) entry {
		e.item = fieldLine(f)
		return e
	})
}

// addDiffs leaves out a resource whose diff is among the manifests.
func (d *document) addDiffs() {
	var resources, manifests []entry
	onlyNoise := 0
	add := func(all []entry, e entry, difference plan.Difference) []entry {
		e.item = difference.Diff
		if !d.Full {
			e.item = difference.FoldedDiff
		}
		if e.item != "" {
			return append(all, e)
		}
		if difference.Diff != "" {
			onlyNoise++
		}
		return all
	}
	// A CRD's diff is long, and seldom what a reviewer looks for.
	areCRDs, _ := lists.GroupBy(lists.Filter(d.Resources, hasOwnDiff), func(r *plan.Resource) bool {
		return r.GroupKind == kube.CustomResourceDefinition && !r.Fails()
	})
	for _, r := range slices.Concat(areCRDs[false], areCRDs[true]) {
		change := string(r.Change) + "d"
		if r.Fate == reconcile.Kept {
			change = "removed from the source"
		}
		title := r.Application + ": " + r.Describe() + " (" + change + ")"
		resources = add(resources, titledEntry(r.Application, r.Where(), title), r.Difference)
	}
	for _, o := range d.Objects {
		manifests = add(manifests, titledEntry(o.Application(), o.Where(), objectTitle(o)), o.Difference)
	}
	d.resources, d.manifests = acrossClusters(resources), acrossClusters(manifests)
	if !d.Full {
		d.folded = foldedSentence(noiseOf(d.Plan), onlyNoise)
	}
}

func hasOwnDiff(r *plan.Resource) bool { return !r.InManifests }

func noiseOf(p *plan.Plan) (noise plan.Noise) {
	for _, r := range lists.Filter(p.Resources, hasOwnDiff) {
		noise = noise.Plus(r.Noise)
	}
	for _, o := range p.Objects {
		noise = noise.Plus(o.Noise)
	}
	return noise
}

func objectTitle(o *plan.Object) string {
	title := fmt.Sprintf("%s %s (%sd)", o.Kind, strings.TrimPrefix(o.Namespace+"/"+o.Name, "/"), o.Change)
	if o.Chart != "" {
		title = fmt.Sprintf("chart %s for %s: %s", o.Chart, o.Cluster, title)
	}
	return title
}

// foldedSentence is "" if no changed value is folded.
func foldedSentence(noise plan.Noise, onlyNoise int) string {
	parts := slices.Concat(ifAny(noise.VersionLabels, "version label"), ifAny(noise.Checksums, "checksum"),
		ifAny(noise.Descriptions, "CRD description"))
	if len(parts) == 0 {
		return ""
	}
	sentence := "Folded: " + strings.Join(parts, ", ") + "."
	if onlyNoise > 0 {
		sentence += " Nothing else changes in " + Count(onlyNoise, "resource") + "."
	}
	return sentence + " `--full` shows them."
}

func ifAny(count int, noun string) []string {
	if count == 0 {
		return nil
	}
	return []string{Count(count, noun)}
}

// subject writes "shop-<cluster> on all 4 prod clusters". Either part may be missing.
func (d *document) subject(owners, clusters []string, maxNames int) string {
	names, where := lists.Few(distinct(owners), maxNames, d.write), d.where.name(clusters, maxNames)
	if names == "" || where == "" {
		return names + where
	}
	return names + " on " + where
}

// diffTitle names the cluster unless the title does.
func (d *document) diffTitle(r row, maxNames int) string {
	clusters := r.clusters()
	titleNamesIt := len(clusters) == 1 && withBlank(r.Title, clusters[0]) != r.Title
	if len(clusters) > 0 && !titleNamesIt {
		return d.write(r.Title) + " on " + d.where.name(clusters, maxNames)
	}
	return d.write(r.Title)
}

// explanation is one labelled line below a row.
type explanation struct{ Label, Text string }

func explanations(r row, maxFiles int) []explanation {
	all := []explanation{
		{"Why", r.Why}, {"Cause", r.Cause}, {"Edited", lists.Few(r.files(), maxFiles, printable)}, {"Fix", r.Hint},
	}
	return lists.Filter(all, func(e explanation) bool { return e.Text != "" })
}
