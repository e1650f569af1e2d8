package download

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/internal/repo"
)

func parseText(text string, pieceBytes, wholeBytes int64) (*index, error) {
	file := io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
	return parseIndex(file, bounds{indexPiece: pieceBytes, wholeIndex: wholeBytes})
}

const blockIndex = `apiVersion: v1
entries:
  db:
  - annotations:
      changes: |
        - version: 9.9.9
        other:
    urls:
    - db.tgz
    version: 1.0.0

  # a comment
  empty: []
  "web":
  - version: 2.0.0
    digest: abc
    urls: [a/web.tgz]
  -
    version: 1.0.0
generated: "2001-01-01T00:00:00Z"
`

func TestTheFormsOfAnIndex(t *testing.T) {
	want := map[string][]indexEntry{
		"db":  {{Version: "1.0.0", URLs: []string{"db.tgz"}}},
		"web": {{Version: "2.0.0", Digest: "abc", URLs: []string{"a/web.tgz"}}, {Version: "1.0.0"}},
	}
	indentedLists := strings.NewReplacer("\n  -", "\n    -", "\n    ", "\n      ")
	aliased := strings.NewReplacer("tgz\n    version: 1.0.0", "tgz\n    version: &one 1.0.0", "-\n    version: 1.0.0", "-\n    version: *one")
	for name, text := range map[string]string{
		"as Helm writes it":  blockIndex,
		"CRLF":               strings.ReplaceAll(blockIndex, "\n", "\r\n"),
		"indented lists":     "---\n" + indentedLists.Replace(blockIndex),
		"apiVersion last":    strings.TrimPrefix(blockIndex, "apiVersion: v1\n") + "apiVersion: v1",
		"an alias":           aliased.Replace(blockIndex),
		"a dash in a string": strings.Replace(blockIndex, "    digest:", "    description: \"a\n  - version: 9.9.9\"\n    digest:", 1),
		"flow style": "{apiVersion: v1, entries: {db: [{version: 1.0.0, urls: [db.tgz]}],\n" +
			"  web: [{version: 2.0.0, digest: abc, urls: [a/web.tgz]}, {version: 1.0.0}]}}",
		"JSON": `{"serverInfo": {}, "entries": {"empty": null, "db": [{"version": "1.0.0", "urls": ["db.tgz"]}], "web": [` +
			`{"version":"2.0.0","description":"\ud83d\ude80","digest":"abc","urls":["a\/web.tgz"]},{"version":"1.0.0"}]}, "apiVersion": "v1"}`,
	} {
		for _, pieceBytes := range []int64{1, 100, 1 << 20} {
			parsed, err := parseText(text, pieceBytes, 1<<20)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			delete(parsed.Entries, "empty")
			if !reflect.DeepEqual(parsed.Entries, want) {
				t.Errorf("%s, in pieces of %d bytes: got %v", name, pieceBytes, parsed.Entries)
			}
		}
	}
	for _, text := range []string{"", "null", "[]", `{"entries": {}}`, `{"apiVersion": "v1", "entries": {"web": [`, blockIndex + "  - ["} {
		_, err := parseText(text, 1, 1<<20)
		equal(t, text, err, errNotAnIndex)
	}
}

func TestALargeIndexIsNeverParsedAtOnce(t *testing.T) {
	const versions, atOnce = 500, 1 << 10
	var oneChart, manyCharts, inJSON strings.Builder
	for i := range versions {
		fmt.Fprintf(&oneChart, "  - version: 1.0.%d\n", i)
		fmt.Fprintf(&manyCharts, "  web%d: [{version: 1.0.0}]\n", i)
		fmt.Fprintf(&inJSON, `,{"version":"1.0.%d"}`, i)
	}
	const start = "apiVersion: v1\nentries:\n"
	for _, text := range []string{
		start + "  web:\n" + oneChart.String(),
		start + manyCharts.String(),
		`{"apiVersion":"v1","entries":{"web":[` + inJSON.String()[1:] + "]}}",
	} {
		parsed, err := parseText(text, atOnce/2, atOnce)
		must(t, err)
		count := 0
		for _, entries := range parsed.Entries {
			count += len(entries)
		}
		equal(t, "versions", count, versions)
	}
	for _, text := range []string{
		start + "  web:\n  - &first {version: 0.1.0}\n" + oneChart.String() + "  - *first\n",
		strings.Repeat("#", 2*atOnce),
		strings.Repeat("#\n", atOnce),
	} {
		_, err := parseText(text, atOnce/2, atOnce)
		equal(t, "the error", fmt.Sprint(err), pieceTooLarge(atOnce).Error())
	}
}

func TestAnIndexThatIsCutOffIsDownloadedAgain(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.publish(t, "", "", "1.0.0")
	s.handle(func(w http.ResponseWriter, _ *http.Request) {
		s.handle(s.serveFile)
		w.Header().Set("Content-Length", "9999")
		fmt.Fprint(w, strings.Repeat("[", 999))
	})
	wantChart(t, fetching(t).Trusted(), s.URL, "1.0.0", "1.0.0")
}

func TestAStaleDigestIsAWarning(t *testing.T) {
	isolate(t)
	s := newServer(t)
	s.publish(t, "", "", "1.0.0")
	repacked := chartArchive(t, "1.0.0+repacked")
	s.put("/web-1.0.0.tgz", repacked)
	dir := t.TempDir()
	warningsOfARun := func(fetch bool) string {
		var warnings bytes.Buffer
		client := newCache(t, Options{Dir: dir, Fetch: fetch, Warnings: &warnings}).Trusted()
		for _, version := range []string{"1.x", "1.0.0"} {
			chart, err := client.Chart(t.Context(), s.URL, "web", version)
			must(t, err)
			equal(t, "the digest", chart.Digest, digestOf(repacked))
		}
		return warnings.String()
	}
	want := fmt.Sprintf("roster: warning: the archive of \"%s web 1.0.0\" has the digest %s, but the index says %q; "+
		"it is used, as Helm would use it\n", s.URL, digestOf(repacked), digestOf(chartArchive(t, "1.0.0")))
	equal(t, "the first run", warningsOfARun(true), want)
	s.wantRequests(t, 2)
	equal(t, "a run from the cache", warningsOfARun(true), want)
	equal(t, "an offline run", warningsOfARun(false), want)
	s.wantRequests(t, 1) // the index, for the range

	s.put("/index.yaml", fmt.Appendf(nil, "{apiVersion: v1, entries: {web: [{version: 1.0.0, digest: %q, urls: [x]}]}}", digestOf(repacked)))
	equal(t, "once the index is fixed", warningsOfARun(true), "")
}

func TestOnlyACurrentIndexCanLackAVersion(t *testing.T) {
	home := isolate(t)
	s, cdn := newServer(t), newServer(t)
	s.publish(t, "", "", "1.0.0")
	earlier := fetching(t)
	wantChart(t, earlier.Trusted(), s.URL, "1.x", "1.0.0")
	wantUnavailable(t, chartError(t, earlier.Trusted(), s.URL, "2.0.0"), repo.VersionMissing, "cannot find "+s.URL+" web 2.0.0")

	s.publish(t, "", "", "1.0.0", "2.0.0")
	wantUnavailable(t, chartError(t, nextRun(t, earlier, false), s.URL, "2.0.0"), repo.NotDownloaded, "2.0.0")
	wantChart(t, nextRun(t, earlier, true), s.URL, "2.0.0", "2.0.0")

	cdn.publish(t, "", "", "1.0.0")
	staleUnless := func(revalidated http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path != "/index.yaml":
				s.serveFile(w, r)
			case r.Header.Get("Cache-Control") == "no-cache":
				revalidated(w, r)
			default:
				cdn.serveFile(w, r)
			}
		}
	}
	cdn.handle(staleUnless(s.serveFile))
	wantChart(t, fetching(t).Trusted(), cdn.URL, "2.0.0", "2.0.0")
	cdn.handle(staleUnless(status(http.StatusBadGateway)))
	wantUnavailable(t, chartError(t, fetching(t).Trusted(), cdn.URL, "2.0.0"), repo.DownloadFailed, "502")

	newRepository := func() error { return chartError(t, fetching(t).Restricted(base(s.URL+"/other")), s.URL, "3.0.0") }
	wantUnavailable(t, newRepository(), repo.VersionMissing, "no version")
	addHelmRepository(t, home, s.URL, "")
	wantUnavailable(t, newRepository(), repo.DownloadFailed, "no credentials were sent")
}
