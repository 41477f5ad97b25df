package main

import (
	"cmp"
	"fmt"
	"html"
	"log"
	"net/http"
	"regexp"
	"strings"

	"kernmap/static"
	"kernmap/web/staticsite"
)

// rootMark stands for the site's folder while pages are rendered. It then becomes a relative path.
const rootMark = "/kernmap-site-root/"

var (
	// plainLink matches a link to a route that holds no token or query, and so can name a folder.
	plainLink    = regexp.MustCompile(`href="` + rootMark + `#(/|(?:/[a-z0-9-]{1,64})+)(#[^"]*)?"`)
	moduleScript = regexp.MustCompile(`<script type="module" src="([^"]+)"></script>`)
)

// crawl renders every page that plain links lead to from the opening one. The engine answers for the rest.
func crawl(site *staticsite.Site) map[string]string {
	pages, seen := map[string]string{}, map[string]bool{"/": true}
	for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
		route := queue[0]
		reply := site.Answer(staticsite.Request{Method: http.MethodGet, Route: route})
		if reply.Status >= http.StatusBadRequest {
			log.Fatalf("a page links to %s, which answers with status %d", route, reply.Status)
		}
		isPage := strings.HasPrefix(reply.Headers.Get("Content-Type"), "text/html") && reply.Headers.Get("Content-Disposition") == ""
		if reply.Status != http.StatusOK || !isPage {
			continue
		}
		pages[route] = reply.Body.String()
		for _, link := range plainLink.FindAllStringSubmatch(pages[route], -1) {
			if !seen[link[1]] {
				seen[link[1]], queue = true, append(queue, link[1])
			}
		}
	}
	return pages
}

// folderOf gives "learn/segment/" for "/learn/segment", and "" for "/".
func folderOf(route string) string { return strings.TrimLeft(route+"/", "/") }

// pageFacts is Facts in static/src/site/routes.ts.
type pageFacts struct {
	Root        string            `json:"root"`
	Engine      string            `json:"engine"`
	EngineBytes int               `json:"engineBytes"`
	Pages       map[string]string `json:"pages"`
}

// policy keeps the kernel from the host even where no script runs: no form can be sent, and no script can connect.
const policy = "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'; connect-src 'none'"

const needsScript = `<noscript class="needs-script">This copy of kernmap runs in the browser. ` +
	`Without JavaScript it shows only its own examples, never a link’s kernel or your edits.</noscript>`

// adapt makes a page's addresses relative, and has the adapter start its script.
func adapt(page, route string, facts pageFacts) []byte {
	facts.Root = cmp.Or(strings.Repeat("../", strings.Count(folderOf(route), "/")), "./")
	page = plainLink.ReplaceAllStringFunc(page, func(link string) string {
		parts := plainLink.FindStringSubmatch(link)
		if folder, ahead := facts.Pages[parts[1]]; ahead {
			return `href="` + rootMark + folder + parts[2] + `"`
		}
		return link
	})
	page = moduleScript.ReplaceAllString(strings.ReplaceAll(page, rootMark, facts.Root), `<link rel="modulepreload" href="$1">`)
	head, body, found := strings.Cut(page, "</head>")
	if !found || strings.Contains(head, "<script") {
		log.Fatalf("%s has no head, or a script there that is not a plain module", route)
	}
	bodyTag, rest, _ := strings.Cut(body, ">")
	return []byte(head + inline("site/adapter.js", facts) + "</head>" + bodyTag + ">" + needsScript + rest)
}

// missingPage is shown at any depth, so it can refer to no other file.
func missingPage(openEnded []string) []byte {
	return []byte(`<!DOCTYPE html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">` +
		`<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,"><title>Not found · kernmap</title>` +
		inline("site/missing.js", openEnded) +
		`<main><h1>There is nothing at this address.</h1><p>Check that the link is whole. A short link opens only on the server that made it.</p></main>`)
}

// inline gives a script with its facts and style, and the policy that a server would send as headers.
func inline(name string, facts any) string {
	script, style := asset(name), asset("site/adapter.css")
	return fmt.Sprintf(`<meta http-equiv="Content-Security-Policy" content="%s; script-src 'self' %s; style-src 'self' %s">`+
		`<meta name="referrer" content="no-referrer"><style>%s</style><script data-facts="%s">%s</script>`,
		policy, static.Digest(string(script)), static.Digest(string(style)), style, html.EscapeString(toJSON(facts)), script)
}
