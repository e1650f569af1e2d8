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
	result := repo.Roster(t, "diff", "fleet", "--base=main", "--format=html", "--fail-on=never")
	if result.Status != 0 {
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
		b.open(t, pruned, 1100, 800)
		b.want(t, `document.querySelector("h1").innerText`, "Destructive. Destroys 8 protected resources.")
		b.wantText(t, `document.querySelector("#concerns").innerText`, "all 4 prod clusters", true)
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
		b.save(t, "report-phone")
	})
	t.Run("at 1,000 Applications, by keyboard", func(t *testing.T) { testLargeFleet(t, b) })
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

func testLargeFleet(t *testing.T, b *browser) {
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
	b.open(t, report(t, repo), 1100, 1100)
	b.save(t, "report-large")
	b.want(t, status, "1002 of 1002 Applications")
	b.wantText(t, shownChanges, "all 500 prod and stage clusters", true)

	// After the search come the menu, three check boxes, the button, and the grid, whose worst row is first.
	b.press(t, "/", "Tab", "Tab", "Tab", "Tab", "Tab", "Tab")
	b.want(t, focused, "monitoring-edge-300 on edge-300: Destroyed")
	b.press(t, "ArrowDown", "ArrowRight", "PageDown")
	b.want(t, focused, "shop-edge-010 on edge-010: Changed")
	b.press(t, "Enter")
	b.want(t, status, "Showing the changes of shop-edge-010 on edge-010")
	b.wantText(t, shownChanges, "shop:1.5.0", true)
	b.wantText(t, shownChanges, "collector", false)
	b.press(t, "Escape")
	b.want(t, focused, "shop-edge-010 on edge-010: Changed")
	b.press(t, "Tab")
	b.want(t, `document.activeElement.closest("section").id`, "tree")

	b.press(t, strings.Split("/Collector", "")...)
	b.want(t, count("#grid .cell"), "499")
	b.want(t, count(".change"), "2")
	b.press(t, "Escape")
	b.press(t, strings.Split("edge-123", "")...)
	b.want(t, count("#grid tbody tr"), "1")
	b.want(t, count("#tree a"), "2")
	b.save(t, "report-search")

	b.press(t, "Escape", "Tab", "ArrowDown")
	b.want(t, count("#grid tbody tr"), "1")
	b.press(t, "Escape", "Tab", "Tab", " ")
	b.want(t, status, "3 of 1002 Applications")
	b.want(t, count("#concerns tbody tr"), "1")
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
