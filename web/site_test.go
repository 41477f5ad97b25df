package web

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"kernmap/handlers/request"
)

func TestBaseAndClient(t *testing.T) {
	forwarded := http.Header{
		"X-Forwarded-For":  {"203.0.113.1, 203.0.113.2", "10.0.0.2"},
		"X-Forwarded-Host": {"forged.example, public.example"}, "X-Forwarded-Proto": {"https"},
	}
	proxied := Config{TrustedProxies: []string{"10.0.0.0/8", "::1"}}
	for name, c := range map[string]struct {
		config       Config
		peer, host   string
		header       http.Header
		base, client string
	}{
		"forged host":     {Config{}, "192.0.2.9:1", "forged.example", nil, "http://192.0.2.1:8080", "192.0.2.9"},
		"tunnel":          {Config{}, "127.0.0.1:1", "localhost:9000", nil, "http://localhost:9000", "127.0.0.1"},
		"browser":         {Config{}, "192.0.2.9:1", "lab:8080", http.Header{"Origin": {"http://lab:8080"}}, "http://lab:8080", "192.0.2.9"},
		"no proxy":        {Config{}, "10.0.0.1:1", "inner", forwarded, "http://192.0.2.1:8080", "10.0.0.1"},
		"past the proxy":  {proxied, "192.0.2.9:1", "inner", forwarded, "http://192.0.2.1:8080", "192.0.2.9"},
		"trusted proxy":   {proxied, "10.0.0.1:1", "inner", forwarded, "https://public.example", "203.0.113.2"},
		"proxy over IPv6": {proxied, "[::1]:1", "inner", forwarded, "https://public.example", "203.0.113.2"},
		"base URL": {
			Config{BaseURL: "https://example.org/kernmap/", TrustedProxies: []string{"10.0.0.1"}}, "10.0.0.1:1", "forged.example", forwarded,
			"https://example.org/kernmap", "10.0.0.2",
		},
		"IPv6 client": {Config{}, "[2001:db8::7]:1", "[::1]:80", nil, "http://[::1]:80", "2001:db8::/64"},
	} {
		local := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 8080})
		r := httptest.NewRequestWithContext(local, "POST", "/", nil)
		r.RemoteAddr, r.Host, r.Header = c.peer, c.host, c.header
		r = newServer(t, c.config).site.enter(r)
		if request.FactsOf(r).Base != c.base || request.FactsOf(r).Client != c.client {
			t.Errorf("%s: base %s, client %s", name, request.FactsOf(r).Base, request.FactsOf(r).Client)
		}
	}
}

func TestSubPathWorksWhetherOrNotTheProxyStripsIt(t *testing.T) {
	s := newServer(t, Config{BaseURL: "https://example.org/tools/kernmap"})
	for _, prefix := range []string{"", "/tools/kernmap"} {
		want(t, ask(s, "POST", prefix+"/api/v1/link", kernelText), 200, `"https://example.org/tools/kernmap/k/1`)
		want(t, ask(s, "GET", prefix+"/healthz", ""), 200, "ok")
	}
	want(t, ask(s, "GET", "/tools/kernmaphealthz", ""), 404, "")
}
