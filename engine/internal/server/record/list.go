package record

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/server/declaration"
	"github.com/dyetrace/dyetrace/engine/internal/support/excerpt"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
	"github.com/dyetrace/dyetrace/engine/internal/support/limits"
)

// maxPages is well above what any real server needs.
const maxPages = 2000

// listSettled is listAll, and lists again if the server says meanwhile that a list has changed.
// Some servers add tools once they have seen the client's capabilities.
func (c *client) listSettled(ctx context.Context, capabilities jsondoc.Doc) (lists map[declaration.Kind][]jsondoc.Doc, err error) {
	const mostTries = 3
	received := c.received
	for range mostTries {
		changes := c.changes.Load()
		c.received = received
		lists, err = c.listAll(ctx, capabilities)
		if err != nil || c.changes.Load() == changes {
			break
		}
	}
	return lists, err
}

// listAll gets the pages of every list that the server's capabilities name.
func (c *client) listAll(ctx context.Context, capabilities jsondoc.Doc) (map[declaration.Kind][]jsondoc.Doc, error) {
	lists := map[declaration.Kind][]jsondoc.Doc{}
	for _, kind := range declaration.Kinds {
		if !capabilities.Get(kind.Capability()).Exists() {
			continue
		}
		pages, err := c.list(ctx, kind)
		if kind != declaration.Tools && refusedWith(err, jsonrpc.CodeMethodNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		lists[kind] = pages
	}
	return lists, nil
}

// list follows the cursors of one list. The empty string is a cursor like any other, but some servers
// write it on their last page. Those refuse it or start again, and their list ends there.
func (c *client) list(ctx context.Context, kind declaration.Kind) ([]jsondoc.Doc, error) {
	method := kind.ListMethod()
	ctx, cancel := context.WithTimeoutCause(ctx, 2*c.Timeout, fmt.Errorf("%s was still paging after %s (see --timeout)", method, 2*c.Timeout))
	defer cancel()
	listed := listing{kind: kind, items: map[itemID]bool{}, cursors: map[string]bool{}}
	params, emptyCursor := jsondoc.Doc("{}"), false
	for {
		page, err := c.call(ctx, method, params)
		switch {
		case emptyCursor && (isRefusal(err) || err == nil && !listed.isContinuedBy(page)):
			return listed.pages, nil
		case err != nil:
			return nil, err
		case !page.Get(string(kind)).IsArray():
			return nil, fmt.Errorf("the server's answer to %s has no %q list", method, kind)
		}
		listed.add(page)
		switch cursor := page.Get("nextCursor"); {
		case listed.count > limits.Tools || len(listed.pages) > maxPages:
			return nil, fmt.Errorf("%s pages without end: it passed the limit of %d items or %d pages", method, limits.Tools, maxPages)
		case cursor.Type != gjson.String:
			return listed.pages, nil
		case cursor.Str != "" && listed.cursors[cursor.Str]:
			return nil, fmt.Errorf("%s pages without end: the cursor %q came twice", method, excerpt.Start(c.secrets.Hide(cursor.Str), 80))
		default:
			listed.cursors[cursor.Str] = true
			params, emptyCursor = params.With("cursor", jsondoc.Doc(cursor.Raw)), cursor.Str == ""
		}
	}
}

// listing is the pages of one list so far, with the items and cursors that they held.
type listing struct {
	kind    declaration.Kind
	pages   []jsondoc.Doc
	count   int
	items   map[itemID]bool
	cursors map[string]bool
}

// itemID tells the items of a list apart, even if their other fields change from one answer to the next.
type itemID struct{ name, uri, uriTemplate string }

func (l *listing) itemsOf(page jsondoc.Doc) (items []itemID) {
	for _, entry := range page.Get(string(l.kind)).Array() {
		items = append(items, itemID{entry.Get("name").Str, entry.Get("uri").Str, entry.Get("uriTemplate").Str})
	}
	return items
}

func (l *listing) add(page jsondoc.Doc) {
	l.pages = append(l.pages, page)
	for _, item := range l.itemsOf(page) {
		l.items[item] = true
		l.count++
	}
}

// isContinuedBy reports whether a page has a new item, or is an empty page that leads somewhere new.
func (l *listing) isContinuedBy(page jsondoc.Doc) bool {
	items := l.itemsOf(page)
	if len(items) == 0 {
		mayBeFirstPage := len(l.itemsOf(l.pages[0])) == 0 && l.count > 0
		return !mayBeFirstPage && !l.cursors[page.Get("nextCursor").Str]
	}
	for _, item := range items {
		if !l.items[item] {
			return true
		}
	}
	return false
}
