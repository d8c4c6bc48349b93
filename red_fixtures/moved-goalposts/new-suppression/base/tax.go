package shop

const Rate = 20
