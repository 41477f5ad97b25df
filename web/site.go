package web

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"kernmap/handlers/request"
)

// site knows where the server stands: its public address, and the proxies before it.
type site struct {
	// base has no host where none was configured.
	base    *url.URL
	proxies []netip.Prefix
	// linkBase is another site, to which shared links lead, or "".
	linkBase string
}

// enter attaches the facts to a request, and takes the sub-path off where the proxy has not.
func (s site) enter(r *http.Request) *http.Request {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr().Unmap().WithZone("")
	facts := request.Facts{Base: s.baseFor(r, s.trusts(address)), Client: s.client(r, address)}
	facts.LinkBase = facts.Base
	if s.base.Host == "" {
		facts.LinkBase, facts.IsLocal = cmp.Or(s.linkBase, facts.Base), s.linkBase == "" && isLoopback(strings.TrimPrefix(facts.Base, "http://"))
	}
	r = request.WithFacts(r, facts)
	if s.base.Path != "" && strings.HasPrefix(r.URL.Path+"/", s.base.Path+"/") {
		r.URL = &url.URL{Path: cmp.Or(strings.TrimPrefix(r.URL.Path, s.base.Path), "/"), RawQuery: r.URL.RawQuery}
	}
	return r
}

func (s site) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(s.proxies, func(p netip.Prefix) bool { return p.Contains(address) })
}

// client walks X-Forwarded-For from its end, for as long as a trusted proxy wrote it.
func (s site) client(r *http.Request, address netip.Addr) string {
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		forwarded, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !s.trusts(address) {
			break
		}
		address = forwarded.Unmap().WithZone("")
	}
	if address.Is6() { // one IPv6 user has a whole /64
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// baseFor gives the address for links. A Host header that someone else could have chosen never gets into one.
func (s site) baseFor(r *http.Request, viaProxy bool) string {
	if s.base.Host != "" {
		return s.base.String()
	}
	if viaProxy {
		scheme := cmp.Or(lastValue(r, "X-Forwarded-Proto"), "http")
		if base, err := parseBaseURL(scheme + "://" + cmp.Or(lastValue(r, "X-Forwarded-Host"), r.Host)); err == nil && base.Path == "" {
			return base.String()
		}
	}
	// The reply to a POST is never cached, and a browser names the page that the user really has open.
	if origin := r.Header.Get("Origin"); r.Method == http.MethodPost && (origin == "http://"+r.Host || origin == "https://"+r.Host) {
		return origin
	}
	// A loopback name may carry another port, as through an SSH tunnel, but leads to no other machine.
	if named, err := url.Parse("http://" + r.Host); err == nil && isLoopback(named.Host) {
		return "http://" + named.Host
	}
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok {
		return "http://" + local.String()
	}
	return "http://" + DefaultAddr
}

func lastValue(r *http.Request, header string) string {
	values := strings.Join(r.Header.Values(header), ",")
	return strings.TrimSpace(values[strings.LastIndexByte(values, ',')+1:])
}
