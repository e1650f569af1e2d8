// Package page tests the report of `roster diff --format html` in Chromium.
package page

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/test/e2e/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

var screenshots = flag.String("screenshots", "", "save screenshots in this folder")

const (
	status       = `document.querySelector("#status").textContent`
	focused      = `document.activeElement.ariaLabel`
	shownChanges = `Array.from(document.querySelectorAll(".change"), c => c.checkVisibility() ? c.innerText : "").join("")`
)

func count(selector string) string {
	return fmt.Sprintf(`Array.from(document.querySelectorAll(%q)).filter(e => e.checkVisibility({visibilityProperty: true})).length`, selector)
}

// offScreen counts the elements that end beyond the right edge of the window.
func offScreen(selector string) string {
	return fmt.Sprintf(`Array.from(document.querySelectorAll(%q)).filter(e => e.getBoundingClientRect().right > innerWidth).length`, selector)
}

// focusIsSeen is false where the focus is lost, or something covers it.
const focusIsSeen = `(() => {
	const e = document.activeElement, box = e.getBoundingClientRect();
	return e !== document.body && e.contains(document.elementFromPoint(box.left + 4, box.top + 4));
})()`

// await is want for what the browser does a little later, such as going back.
func (b *browser) await(t *testing.T, expression, want string) {
	t.Helper()
	testbed.Eventually(t, func() error {
		if got := b.evaluate(t, expression); got != want {
			return fmt.Errorf("%s is %q, want %q", expression, got, want)
		}
		return nil
	})
}

func (b *browser) want(t *testing.T, expression, want string) {
	t.Helper()
	if got := b.evaluate(t, expression); got != want {
		t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (b *browser) wantText(t *testing.T, expression, text string, present bool) {
	t.Helper()
	if got := b.evaluate(t, expression); strings.Contains(got, text) != present {
		t.Errorf("want %q: %t, in %.600q", text, present, got)
	}
}

func (b *browser) save(t *testing.T, name string) {
	t.Helper()
	if *screenshots != "" {
		must(t, os.WriteFile(filepath.Join(*screenshots, name+".png"), b.screenshot(t), 0o644))
	}
}

// example is the example repository, with one commit.
func example(t *testing.T) *testbed.Repository {
	repo := testbed.NewRepository(t)
	must(t, os.CopyFS(repo.Dir, os.DirFS(filepath.Join(testbed.Root(t), "examples", "repository"))))
	repo.Commit(t, nil)
	return repo
}

func edit(t *testing.T, repo *testbed.Repository, file, old, replacement string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repo.Dir, file))
	if err != nil || !strings.Contains(string(text), old) {
		t.Fatalf("%s lacks %q: %v", file, old, err)
	}
	repo.Write(t, testbed.Files{file: strings.Replace(string(text), old, replacement, 1)})
}

func report(t *testing.T, repo *testbed.Repository) string {
	t.Helper()
	result := repo.Roster(t, "diff", "fleet", "--base=main", "--format=html")
	if result.Stdout == "" {
		t.Fatal(result.Stderr)
	}
	file := filepath.Join(t.TempDir(), "report.html")
	must(t, os.WriteFile(file, []byte(result.Stdout), 0o644))
	return file
}

func TestPage(t *testing.T) {
	b := startBrowser(t)
	repo := example(t)
	repo.Git(t, "mv", "values/prod.yaml", "values/production.yaml")
	pruned := report(t, repo)

	t.Run("in light and dark", func(t *testing.T) {
		b.open(t, pruned, 1100, 1080)
		b.want(t, `document.querySelector("h1").innerText`, "Destructive. Destroys 8 protected resources.")
		b.wantText(t, `document.querySelector("#concerns").innerText`, "all 4 prod clusters", true)
		b.wantText(t, `document.querySelector("#advice").innerText`, "Roster-Allow-Destroy: shop/StatefulSet/database", true)
		b.want(t, count("#grid .destroyed"), "4")
		b.want(t, count("#grid .unchanged"), "8")
		b.wantText(t, `document.querySelector("#tree").innerText`, "shop-prod-east", true)
		backgrounds := map[string]bool{}
		for _, scheme := range []string{"dark", "light"} {
			b.preferColours(t, scheme)
			backgrounds[b.evaluate(t, `getComputedStyle(document.body).backgroundColor`)] = true
			b.want(t, lowContrast, "")
			b.save(t, "report-"+scheme)
		}
		if len(backgrounds) != 2 {
			t.Errorf("both schemes have the background %v", backgrounds)
		}
	})
	t.Run("on a phone", func(t *testing.T) {
		b.open(t, pruned, 390, 1400)
		b.want(t, `document.documentElement.scrollWidth <= innerWidth`, "true")
		b.want(t, offScreen("#concerns td, #summary td"), "0")
		b.save(t, "report-phone")

		repo := example(t)
		long := "prod-" + strings.Repeat("west-europe-", 4)
		edit(t, repo, "fleet/roster.yaml", "name: prod-west,", "name: "+long+"1,")
		repo.Commit(t, nil)
		edit(t, repo, "charts/shop/templates/web.yaml", "1.4.2", "1.5.0")
		b.open(t, report(t, repo), 390, 1400)
		b.want(t, `document.documentElement.scrollWidth <= innerWidth`, "true")
		b.want(t, offScreen("#grid .cell"), "0")
		b.save(t, "report-phone-long-name")
	})
	t.Run("a broken Application", func(t *testing.T) {
		repo := example(t)
		edit(t, repo, "charts/shop/templates/web.yaml", "name: web", `name: {{ fail "the licence has expired" }}`)
		b.open(t, report(t, repo)+"#app=shop-prod-east&on=prod-east", 1100, 900)
		b.wantText(t, shownChanges, "the licence has expired", true)
		b.want(t, count("#nothing"), "0")
		b.save(t, "report-broken")
		b.press(t, "Escape")
		b.press(t, strings.Split("/licence", "")...)
		b.want(t, count("#grid .cell"), "5")
		b.want(t, count("#concerns mark"), "1")
	})
	large := largeReport(t)
	t.Run("by keyboard", func(t *testing.T) { b.testKeyboard(t, large) })
	t.Run("the filters", func(t *testing.T) { b.testFilters(t, large) })
	t.Run("the address", func(t *testing.T) { b.testAddress(t, large) })
	t.Run("text stays text", func(t *testing.T) {
		const markup = `</script></pre><img src=x onerror=alert(1)>"'&amp;`
		repo := example(t)
		edit(t, repo, "charts/shop/templates/web.yaml", "name: web", fmt.Sprintf("name: %q", markup))
		edit(t, repo, "fleet/roster.yaml", "name: prod-west,", fmt.Sprintf("name: %q, secretName: west, server: https://w.test,", markup))
		edit(t, repo, "fleet/roster.yaml", "shop-{{ .name }}", "shop-{{ .nameNormalized }}")
		edit(t, repo, "argocd/monitoring.yaml", "{{ .name }}", "{{ .nameNormalized }}")
		b.open(t, report(t, repo), 1100, 1400)
		b.want(t, `document.images.length + document.scripts.length`, "1")
		for _, part := range []string{"#grid", "#changes", "#cluster"} {
			b.wantText(t, fmt.Sprintf(`document.querySelector(%q).textContent`, part), markup, true)
		}
		b.save(t, "report-markup")
	})
}

// largeReport is that of a change to 1,000 Applications, which destroys the one of monitoring on edge-300.
func largeReport(t *testing.T) string {
	repo := example(t)
	var clusters strings.Builder
	for i := range 495 {
		fmt.Fprintf(&clusters, "  - {name: edge-%03d, purpose: prod, labels: {monitoring: enabled}}\n", i)
	}
	edit(t, repo, "fleet/roster.yaml", "\nclusters:\n", "\nclusters:\n"+clusters.String())
	repo.Commit(t, nil)
	edit(t, repo, "monitoring/base/agent.yaml", "- name: agent", "- name: collector")
	edit(t, repo, "charts/shop/templates/web.yaml", "1.4.2", "1.5.0")
	edit(t, repo, "fleet/roster.yaml", "edge-300, purpose: prod, labels: {monitoring: enabled}", "edge-300, purpose: prod")
	return report(t, repo)
}

func (b *browser) testKeyboard(t *testing.T, file string) {
	b.open(t, file, 1100, 700)
	b.save(t, "report-large")
	b.want(t, status, "1002 of 1002 Applications")
	b.wantText(t, shownChanges, "all 500 prod and stage clusters", true)

	b.press(t, "/")
	for range 30 {
		if b.evaluate(t, `document.activeElement.matches("#grid .cell")`) != "true" {
			b.press(t, "Tab")
			b.want(t, focusIsSeen, "true")
		}
	}
	b.want(t, focused, "monitoring-edge-300 on edge-300: Destroyed") // the worst row is first
	b.press(t, "ArrowDown", "ArrowRight", "PageDown")
	b.want(t, focused, "shop-edge-010 on edge-010: Changed")
	b.press(t, "Enter")
	b.want(t, status, "Showing the changes of shop-edge-010 on edge-010")
	b.wantText(t, shownChanges, "shop:1.5.0", true)
	b.wantText(t, shownChanges, "collector", false)
	b.press(t, "Escape")
	b.want(t, focused, "shop-edge-010 on edge-010: Changed")
	b.want(t, focusIsSeen, "true")

	// Going up, the focus passes neither under the filters nor under the grid's own heading.
	b.press(t, "PageDown", "PageDown", "PageDown")
	b.evaluate(t, `scrollBy(0, 400)`)
	for range 30 {
		b.press(t, "ArrowUp")
		b.want(t, focusIsSeen, "true")
	}
	b.press(t, "Tab")
	b.want(t, `document.activeElement.closest("section").id`, "tree")
}

func (b *browser) testFilters(t *testing.T, file string) {
	const chips, rootNode = `document.querySelector("#filters").innerText`, `document.querySelector("#tree summary").innerText`
	b.open(t, file, 1100, 1100)
	b.wantText(t, chips, "Destroyed: 1 Application", true)
	b.press(t, strings.Split("/Collector", "")...)
	b.want(t, count("#grid .cell"), "499")
	b.wantText(t, `document.querySelector("mark").innerText`, "collector", true)
	b.press(t, "Escape")
	b.want(t, count("#grid .destroyed"), "1")

	// The captions of the other 499 say "all but edge-300".
	b.wantText(t, shownChanges, "edge-300", true)
	b.press(t, strings.Split("edge-300", "")...)
	b.want(t, status, "2 of 1002 Applications")
	b.press(t, "Escape")
	b.press(t, strings.Split("edge-123", "")...)
	b.want(t, count("#grid tbody tr"), "1")
	b.want(t, count("#tree a"), "2")
	b.want(t, count("#concerns .entry"), "0")
	b.want(t, count("#tree .destroyed"), "0")
	b.wantText(t, rootNode, "of 1002", false)
	b.wantText(t, chips, "Destroyed: 0 Applications", true)
	b.wantText(t, chips, "Changed: 2 Applications", true)
	b.save(t, "report-search")

	// Escape in the search box ends the search, even while an Application is selected.
	b.evaluate(t, `document.querySelector("#grid .cell:not(.filtered)").click()`)
	b.press(t, "/", "Escape")
	b.want(t, status, "1002 of 1002 Applications")
	b.want(t, focusIsSeen, "true")

	b.press(t, "Tab", "ArrowDown")
	b.want(t, count("#grid tbody tr"), "1")
	b.press(t, "Escape", "Tab", "Tab", " ")
	b.want(t, status, "3 of 1002 Applications")
	b.want(t, count("#concerns .entry"), "1")
	b.want(t, count("#summary .entry"), "0")
}

func (b *browser) testAddress(t *testing.T, file string) {
	const searched, selected = "2 of 1002 Applications", "Showing the changes of shop-edge-123 on edge-123"
	b.open(t, file, 1100, 900)
	b.press(t, strings.Split("/edge-123", "")...)
	b.evaluate(t, `document.querySelector("[data-name=shop-edge-123]").click()`)
	b.want(t, status, selected)
	link := b.evaluate(t, "location.hash")
	for _, step := range [][2]string{{"back", searched}, {"back", "1002 of 1002 Applications"}, {"forward", searched}, {"forward", selected}} {
		b.evaluate(t, "history."+step[0]+"()")
		b.await(t, status, step[1])
	}

	b.open(t, file+link, 1100, 900)
	b.want(t, status, selected)
	b.want(t, `document.querySelector("#search").value`, "edge-123")
	b.want(t, `document.activeElement.id`, "changes")
	b.save(t, "report-link")
	b.open(t, file+"#app=gone&cluster=gone&row=x&hide=%", 1100, 900)
	b.want(t, status, "1002 of 1002 Applications")
}

// lowContrast lists the texts whose contrast is below the 4.5 that WCAG asks for.
const lowContrast = `(() => {
	const luminance = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((v) => v / 255)
		.map((v) => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
		.reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
	const background = (e) => {
		const own = getComputedStyle(e).backgroundColor;
		return own === "rgba(0, 0, 0, 0)" ? background(e.parentElement) : own;
	};
	return Array.from(document.body.querySelectorAll("*")).filter((e) => {
		const ratio = luminance(getComputedStyle(e).color) / luminance(background(e));
		return e.checkVisibility() && e.textContent.trim() && Math.max(ratio, 1 / ratio) < 4.5;
	}).map((e) => e.outerHTML.slice(0, 80)).join("\n");
})()`
