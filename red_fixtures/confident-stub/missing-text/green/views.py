def account(request):
    require_login(request)
    return request.user.page()
