// Package api holds the list of ravel's exported names, and the test that keeps each of them as it is.
package api
