// Package web is the server: its router, its limits, and its start and stop.
package web

import (
	"io"
	"net"
	"net/netip"
	"net/url"
	"strings"

	"kernmap/engine/audit"
	"kernmap/engine/diag"
)

// DefaultAddr is where the server listens unless told otherwise.
const DefaultAddr = "127.0.0.1:8080"

// Config is what the operator chooses. The zero Config works.
type Config struct {
	Addr string
	// DataDir holds the short links. Empty means the user's data folder.
	DataDir string
	// BaseURL is the public address behind a proxy, and may have a sub-path.
	BaseURL string
	// LinkBase is the site that shared links lead to, where there is no BaseURL.
	LinkBase string
	// TrustedProxies lists the addresses or CIDR ranges whose X-Forwarded headers count.
	TrustedProxies []string
	// StoreCap bounds the file of short links, in bytes. 0 means store.DefaultCap.
	StoreCap int64
	// Library, unless nil, holds local files for the Library page. The server then answers only on loopback.
	Library *audit.Library
	// Held has, by id, the paths behind short links that are only kept in memory.
	Held    map[string]string
	Version string
	// Listening, unless nil, is called once the port is this server's.
	Listening func(*net.TCPAddr)
	// Stdout is told the URL. Log gets one JSON line for each request.
	Stdout, Log io.Writer
}

func parseBaseURL(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if text == "" {
		return base, err
	}
	if err != nil || strings.ContainsAny(text, "?#") || !isPlainAddress(base) {
		return nil, diag.Errorf(diag.BadOption, "the base URL cannot be %q", text).
			Try("Give a scheme, a host and at most a plain path, such as https://tools.example.org/kernmap.")
	}
	return base, nil
}

// isPlainAddress reports whether a URL is a web address to which a link's path can be appended as it is.
func isPlainAddress(address *url.URL) bool {
	isWeb := address.Scheme == "http" || address.Scheme == "https"
	plainHost := address.Host != "" && address.User == nil
	plainPath := address.EscapedPath() == address.Path && !strings.Contains(address.Path, "//")
	return isWeb && plainHost && plainPath
}

func parseProxies(list []string) ([]netip.Prefix, error) {
	var proxies []netip.Prefix
	for _, text := range list {
		prefix, err := netip.ParsePrefix(text)
		if address, single := netip.ParseAddr(text); single == nil {
			prefix, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, diag.Errorf(diag.BadOption, "a trusted proxy cannot be %q", text).Try("Give an IP address, or a range such as 10.0.0.0/8.")
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}
