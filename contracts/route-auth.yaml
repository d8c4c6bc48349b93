# Every route checks who is calling.
name: route-auth

handlers:
  - symbol: "api/routes/**/*.py::*"
    decorated_by: "router.*"
    # In its body or a helper, by a decorator or a dependency, or on its router.
    calls: require_user
    except: [login, health]
