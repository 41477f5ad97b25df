package staticsite

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kernmap/permalink"
)

func get(route string) *Reply {
	return New("https://example.org", "/km/").Answer(Request{Method: http.MethodGet, Route: route})
}

func TestEveryAddressIsInTheFragmentOrAnAsset(t *testing.T) {
	link := permalink.State{Sides: []permalink.Side{{Text: "define amdgpu_kernel void @k(i32 %n) {ret void}"}}}.Path()
	address := regexp.MustCompile(` (?:href|src|action|formaction)="(/[^"]*)"`)
	for _, route := range []string{"/", "/compare", "/examples", "/learn/segment", link, permalink.EmbedPath + link} {
		reply := get(route)
		found := address.FindAllStringSubmatch(reply.Body.String(), -1)
		if reply.Status != http.StatusOK || len(found) == 0 {
			t.Errorf("%s has status %d and %d addresses", route, reply.Status, len(found))
		}
		for _, match := range found {
			if !strings.HasPrefix(match[1], "/km/#/") && !strings.HasPrefix(match[1], "/km/static/") {
				t.Errorf("%s has the address %s", route, match[1])
			}
		}
	}
	if to := get("/examples/hip").Headers.Get("Location"); !strings.HasPrefix(to, "/km/#/k/") {
		t.Errorf("an example leads to %.40s", to)
	}
}

func TestBadRoutesGetAPageThatSaysSo(t *testing.T) {
	for route, status := range map[string]int{"/nothing": 404, "/s/abc": 404, "/k/cut%": 400} {
		if reply := get(route); reply.Status != status || !strings.Contains(reply.Body.String(), "<h1>") {
			t.Errorf("%s has status %d", route, reply.Status)
		}
	}
}

func TestOpenEndedRoutesComeFromTheRouter(t *testing.T) {
	prefixes := New("", "/").OpenEnded()
	for _, want := range []string{"/k/", "/c/", "/embed/k/", "/examples/"} {
		if !slices.Contains(prefixes, want) {
			t.Errorf("%s is not among %v", want, prefixes)
		}
	}
}
