package web

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"strings"

	"kernmap/engine/diag"
	"kernmap/handlers/request"
)

// isLoopback takes a host with or without its port. No name but localhost counts, since another's owner can point it anywhere.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

// CheckLocal refuses a configuration under which other machines could reach a Library.
func (c Config) CheckLocal() error {
	if addr := cmp.Or(c.Addr, DefaultAddr); !isLoopback(addr) {
		return diag.Errorf(diag.BadOption, "local files are served only on loopback, and not on %q", addr).
			Try("Give an address such as %s. From another machine, reach it through an SSH tunnel.", DefaultAddr)
	}
	if c.BaseURL != "" || len(c.TrustedProxies) > 0 {
		return diag.Errorf(diag.BadOption, "local files are served only on loopback, and not behind a proxy").
			Try("Leave out --base-url and --trusted-proxy, or the paths.")
	}
	return nil
}

// checkHost keeps a site whose name has been pointed at this machine from reading local files.
func (s *Server) checkHost(r *http.Request) error {
	if s.isLocal && !isLoopback(r.Host) {
		return diag.Errorf(request.CrossOrigin, "this server shows local files, and answers only under a loopback address").
			Try("Open it as localhost or 127.0.0.1.")
	}
	return nil
}
